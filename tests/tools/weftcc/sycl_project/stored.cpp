// Leans on much of what a built program and the library agree on.

#include <cstdio>

#include "parts.hpp"

int main() {
  sycl::queue queue;
  sycl::buffer<int> values(64);
  int* const sum = sycl::malloc_shared<int>(1, queue);
  queue.fill(sum, 0, 1).wait();
  queue.submit([&](sycl::handler& group) {
    const sycl::accessor out(values, group, sycl::write_only, sycl::no_init);
    const sycl::local_accessor<int> tile(32, group);
    group.set_specialization_constant<factor>(2);
    group.parallel_for(
        sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item, sycl::kernel_handler given) {
          tile[item.get_local_id()] = tripled(static_cast<int>(item.get_global_id(0)));
          sycl::group_barrier(item.get_group());
          out[item.get_global_id()] = scaled(tile[31 - item.get_local_id(0)], given);
        });
  });
  const sycl::event summed = queue.submit([&](sycl::handler& group) {
    const sycl::accessor in(values, group, sycl::read_only);
    group.parallel_for(64, sycl::reduction(sum, sycl::plus<>()),
                       [=](sycl::id<1> at, auto& total) { total += in[at]; });
  });
  queue.submit([&](sycl::handler& group) {
    const sycl::stream out(64, 64, group);
    group.depends_on(summed);
    group.single_task([=] { out << "sum " << *sum << sycl::endl; });
  });
  queue.wait();
  try {
    queue.parallel_for(sycl::nd_range<1>(5, 2), [](sycl::nd_item<1>) {});
  } catch (const sycl::exception& error) {
    std::puts(error.code() == sycl::errc::nd_range ? "nd_range" : error.what());
  }
  sycl::free(sum, queue);
}
