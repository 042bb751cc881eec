// The manual's app.cpp.
#include <cstdio>
#include <sycl/sycl.hpp>

int main() {
  sycl::queue queue;
  int* const values = sycl::malloc_shared<int>(32, queue);
  queue.parallel_for(32, [=](sycl::id<1> id) { values[id] = id; }).wait();
  const bool is_right = values[31] == 31;
  sycl::free(values, queue);
  std::puts(is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
}
