#include <cstdio>

#include "parts.hpp"

namespace {

struct Write {
  int* value;
  void operator()() const { *value = tripled(5); }
};

}  // namespace

int main() {
  sycl::queue queue;
  int* const values = sycl::malloc_shared<int>(2, queue);
  queue.single_task(Write{values}).wait();
  answer(queue, values + 1);
  std::printf("%d %d\n", values[0], values[1]);
  sycl::free(values, queue);
}
