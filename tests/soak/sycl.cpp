#include <sycl/sycl.hpp>

#include "soak/cycles.hpp"

namespace weft::soak {
namespace {

namespace oneapi = sycl::ext::oneapi::experimental;

constexpr sycl::specialization_id<int> factor(1);

/// Adds `amount` twice.
void run_graph(sycl::queue& queue, int* values, sycl::range<1> items, int amount) {
  oneapi::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.parallel_for(items, [=](sycl::id<1> i) { values[i] += amount; });
  graph.end_recording();
  const auto plan = graph.finalize();
  queue.ext_oneapi_graph(plan);
  queue.ext_oneapi_graph(plan);
}

}  // namespace

void cycle_sycl(int seed) {
  const sycl::range<1> items(items_for(seed));
  const sycl::device device;
  const sycl::context context(device);
  sycl::queue in_order(context, device, sycl::property::queue::in_order());
  sycl::queue unordered(context, device);
  int* values = sycl::malloc_device<int>(items.size(), in_order);
  in_order.fill(values, seed, items.size());
  run_graph(in_order, values, items, seed);
  const sycl::event called = in_order.submit([](sycl::handler& group) { group.host_task([] {}); });

  const int chosen = 1 + (seed % 2);
  sycl::buffer<int> results(items);
  unordered.submit([&](sycl::handler& group) {
    group.depends_on(called);
    group.set_specialization_constant<factor>(chosen);
    const sycl::accessor result(results, group, sycl::write_only, sycl::no_init);
    group.parallel_for(items, [=](sycl::item<1> i, sycl::kernel_handler kernel) {
      result[i] = values[i] * kernel.get_specialization_constant<factor>();
    });
  });
  WEFT_REQUIRE(sycl::host_accessor(results)[items.size() - 1] == 3 * seed * chosen);
  WEFT_REQUIRE(!sycl::get_kernel_bundle<sycl::bundle_state::executable>(context).empty());
  sycl::free(values, context);
}

}  // namespace weft::soak
