#include <sycl/sycl.hpp>

#include "scenarios.hpp"

constexpr std::size_t count = 100;

SCENARIO(clean) {
  sycl::queue queue{sycl::property::queue::in_order()};
  int* const sum = sycl::malloc_shared<int>(1, queue);
  int* const numbers = sycl::aligned_alloc_device<int>(4096, count, queue);
  MUST(reinterpret_cast<std::uintptr_t>(numbers) % 4096 == 0);
  *sum = 0;
  sycl::buffer<int> ones(count);
  for (int& one : sycl::host_accessor(ones)) {
    one = 1;
  }
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor in(ones, group, sycl::read_only);
    group.parallel_for(count, [=](sycl::id<1> at) { numbers[at] = in[at]; });
  });
  queue.parallel_for(sycl::range(count), sycl::reduction(sum, sycl::plus<>()),
                     [=](sycl::id<1> at, auto& total) { total += numbers[at]; });
  queue.wait();
  MUST(*sum == count);
  sycl::free(numbers, queue);
  sycl::free(sum, queue);
}

SCENARIO(has_no_system_memory) { MUST(!sycl::device().has(sycl::aspect::usm_system_allocations)); }

SCENARIO(bad_calls) {
  sycl::queue queue;
  int* const memory = sycl::malloc_device<int>(count, queue);
  try {
    queue.memset(memory, 0, (count * sizeof(int)) + 1);  // here: long fill
    MUST(false);
  } catch (const sycl::exception&) {
    sycl::free(memory, queue);
  }
  int first = 0;
  queue.copy(memory, &first, 1).wait();  // here: late copy
  try {
    sycl::free(memory, queue);  // here: second free
  } catch (const sycl::exception&) {
    return;
  }
}

SCENARIO(leaks) {
  const sycl::queue queue;
  MUST(sycl::malloc_host<int>(count, queue) != nullptr);  // here: allocation
  MUST((new sycl::buffer<int>(count))->size() == count);  // here: buffer
}

SCENARIO(host_access) {
  const sycl::queue queue;
  int* const memory = sycl::malloc_device<int>(count, queue);
  *static_cast<volatile int*>(memory) = 1;  // here: host write
  sycl::free(memory, queue);
}

SCENARIO(host_overrun) {
  const sycl::queue queue;
  int* const memory = sycl::malloc_shared<int>(count, queue);
  static_cast<volatile int*>(memory)[count] = 1;
  sycl::free(memory, queue);
}

int main(int count, char** words) { return run_scenarios(count, words); }
