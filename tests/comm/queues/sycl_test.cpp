// Operations and gather-scatter between SYCL's kernels.

#include <fstream>
#include <weft/gather_scatter.hpp>

#include "api/sycl/graph_support.hpp"
#include "comm/harness/ranks.hpp"

namespace weft::test {
namespace {

using comm::On;

bool is_in_shared_mapping(const void* address) {
  std::ifstream maps("/proc/self/maps");
  std::uintptr_t start = 0;
  std::uintptr_t end = 0;
  char dash = 0;
  for (std::string rest; std::getline(maps >> std::hex >> start >> dash >> end, rest);) {
    if (reinterpret_cast<std::uintptr_t>(address) - start < end - start) {
      return rest.starts_with(" rw-s");
    }
  }
  return false;
}

class OnASyclQueue : public WithDigits {
 protected:
  ~OnASyclQueue() override { sycl::free(on_device, queue); }

  /// Makes `number` the rank's own digit, swaps that for its left neighbour's, and appends a 9.
  void pass_on(sycl::queue& on) {
    const sycl::event made = on.fill(on_device, rank() + 1L, 1);
    const comm::Event swap = comm::together({on, made}, [&](On both) {
      world().send({on_device, 1}, right(), 0, both);
      world().receive({number, 1}, left(), 0, both);
    });
    append(on, 9, {swap.as<sycl::event>()});
  }

  static long passed_on() { return ((left() + 1) * 10) + 9; }

  long* on_device = sycl::malloc_device<long>(2, queue);
};

TEST_F(OnASyclQueue, EventsOrderOperationsWithKernels) {
  pass_on(unordered);
  EXPECT_EQ(take(), passed_on());
}

TEST_F(OnASyclQueue, AnInOrderQueueNeedsNoEvents) {
  append(queue, 1);
  world().all_reduce(std::span(number, 1), std::span(number, 1), comm::Reduction::sum, queue);
  append(queue, 7);
  EXPECT_EQ(take(), (ranks() * 10) + 7);
}

TEST_F(OnASyclQueue, RecordedOperationsRunAtEachSubmission) {
  Graph graph(unordered);
  graph.begin_recording(unordered);
  pass_on(unordered);
  graph.end_recording();
  EXPECT_EQ(graph.get_root_nodes().size(), 1);

  const auto executable = graph.finalize();
  for (int each = 0; each < 3; ++each) {
    queue.ext_oneapi_graph(executable);
    EXPECT_EQ(take(), passed_on());
  }
}

TEST_F(OnASyclQueue, AGatherScatterRunsAndIsRecorded) {
  const std::vector<std::int64_t> ids{1, 1};
  comm::GatherScatter assembly(world(), ids);
  queue.fill(on_device, 1L, 2);
  assembly.apply(std::span(on_device, 2), comm::Reduction::sum, queue);

  Graph graph(queue);
  graph.begin_recording(queue);
  assembly.apply(std::span(on_device, 2), comm::Reduction::sum, queue);
  queue.copy(on_device, number, 1);
  graph.end_recording();
  const auto executable = graph.finalize();
  queue.ext_oneapi_graph(executable);
  queue.ext_oneapi_graph(executable);
  EXPECT_EQ(take(), 8L * ranks() * ranks() * ranks());
}

TEST_F(OnASyclQueue, AWindowOfDeviceMemoryIsMappedInsideANode) {
  queue.fill(on_device, rank() + 1L, 2).wait();
  comm::Window<long> window(world(), std::span(on_device, 2));
  window.put(std::span(on_device, 1), right(), 1, comm::Notice{}, queue);
  window.wait(left(), comm::Notice{}, queue);
  queue.copy(on_device + 1, number, 1);
  EXPECT_EQ(take(), left() + 1);
  EXPECT_EQ(is_in_shared_mapping(on_device),
            setup().has_shm && ranks() > 1 && queue.get_device().is_cpu());
}

TEST_F(OnASyclQueue, AFailureReachesTheHandlerAndStopsWhatFollows) {
  std::size_t errors = 0;
  sycl::queue listener([&](const sycl::exception_list& list) { errors += list.size(); },
                       sycl::property::queue::in_order());
  world().send({on_device, 2}, rank(), 0, listener);
  world().receive({number + 1, 1}, rank(), 0, listener);
  append(listener, 1);
  listener.wait_and_throw();
  EXPECT_EQ(errors, 1);
  append(listener, 2).wait();
  EXPECT_EQ(take(), 2);
}

TEST_F(OnASyclQueue, OnlyItsOperationsHaveItsEvents) {
  const comm::Event in_host_code = world().barrier();
  EXPECT_FAULT(std::ignore = in_host_code.as<sycl::event>(), invalid_state, "sycl::queue");
  in_host_code.wait();

  const comm::Event outlives_its_queue = world().barrier(sycl::queue());
  outlives_its_queue.as<sycl::event>().wait();
  EXPECT_TRUE(outlives_its_queue.is_done());
}

}  // namespace
}  // namespace weft::test
