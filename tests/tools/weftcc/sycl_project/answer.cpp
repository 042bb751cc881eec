#include "parts.hpp"

namespace {

/// main.cpp has another of the same name.
struct Write {
  int* value;
  void operator()() const { *value = 42; }
};

}  // namespace

void answer(sycl::queue& queue, int* value) { queue.single_task(Write{value}).wait(); }
