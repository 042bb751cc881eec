#include "core/accelerator.hpp"
#include "core/executable_graph.hpp"
#include "devices/nvidia/simulated_gpu.hpp"
#include "support/eventually.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

using GpuCommands = SimulatedGpu;

TEST_F(GpuCommands, AGridThatIsTooTallRunsInPieces) {
  core::Launch tall = launch(1);
  tall.grid = {2, {5, 7, 0}, {3, 70'000, 1}, {4, 2, 1}};
  queue->run(std::move(tall));

  ASSERT_EQ(gpu.runs.size(), 2);
  EXPECT_THAT(gpu.runs[0].groups, ElementsAre(3, 65'535, 1));
  EXPECT_THAT(gpu.runs[1].groups, ElementsAre(3, 70'000 - 65'535, 1));
  EXPECT_THAT(gpu.runs[1].first_item, ElementsAre(5, 7 + (2 * 65'535), 0));
}

TEST_F(GpuCommands, ALocalArgumentBecomesAnAlignedOffsetIntoSharedMemory) {
  core::Launch local = launch(1000);
  local.kernel = load(image::ArgumentKind::local_pointer);
  local.dynamic_local_bytes = 10;
  queue->run(std::move(local));

  EXPECT_EQ(gpu.runs.at(0).argument, 128);
  EXPECT_EQ(gpu.runs.at(0).shared_bytes, 1128);
}

TEST_F(GpuCommands, TheDefaultGroupHasWholeWarpsAndDividesTheGrid) {
  EXPECT_THAT(kernel->choose_group_shape({1 << 20, 1, 1}), ElementsAre(256, 1, 1));
  EXPECT_THAT(kernel->choose_group_shape({480, 100, 1}), ElementsAre(160, 1, 1));
  EXPECT_THAT(kernel->choose_group_shape({10, 100, 3}), ElementsAre(10, 25, 1));
  EXPECT_THAT(kernel->choose_group_shape({1, 1, 1024}), ElementsAre(1, 1, 64));
}

TEST_F(GpuCommands, RunningOutOfAResourceGivesTheNumbersAndARemedy) {
  core::Launch wide = launch(1);
  wide.grid.group_shape = {1024, 1, 1};
  EXPECT_THAT([&] { queue->enqueue(wide); },
              fails_with(Cause::out_of_resources,
                         "a group has 1024 work-items, and at 128 registers each there is room for "
                         "512. Use smaller groups"));

  core::Launch greedy = launch(1);
  greedy.dynamic_local_bytes = 100 << 10;
  EXPECT_THAT([&] { queue->enqueue(greedy); },
              fails_with(Cause::out_of_resources,
                         "100 KiB of shared memory, and its own 4 KiB leave room for 96 KiB"));

  EXPECT_THAT(
      [&] { device->allocate(std::size_t{2} << 30); },
      fails_with(Cause::out_of_memory, "2 GiB were asked for, and nvidia:0 has 1 GiB free"));
  EXPECT_THAT([&] { device->accelerator()->allocate_managed(std::size_t{1} << 50); },
              fails_with(Cause::out_of_memory, "and nvidia:0 and the host have"));
}

TEST_F(GpuCommands, AFillRepeatsAPatternOfAnyWidth) {
  constexpr std::size_t margin = 128;
  constexpr std::size_t bytes = (300 << 10) + margin;
  for (std::size_t width = 1; width <= 128; width *= 2) {
    std::string expected(bytes + (2 * margin), '-');
    const BufferPointer buffer = upload(*queue, expected);
    std::vector<std::byte> pattern(width);
    for (std::size_t index = 0; index < bytes; ++index) {
      pattern[index % width] = static_cast<std::byte>(index % width);
      expected[margin + index] = static_cast<char>(index % width);
    }
    queue->enqueue(core::Fill{{buffer, margin}, {bytes, 1, 1}, pattern});
    EXPECT_TRUE(download(*queue, buffer) == expected) << "with a width of " << width;
  }
}

TEST_F(GpuCommands, CopiesAndFillsLeaveTheGapsBetweenRows) {
  const BufferPointer buffer = upload(*queue, "................");
  core::Region text = core::Region::at("abcdefgh");
  text.row_pitch = 2;
  text.slice_pitch = 4;

  queue->run(core::Copy{text, {buffer, 0, 3, 9}, {2, 2, 2}});
  EXPECT_EQ(download(*queue, buffer), "ab.cd....ef.gh..");
  queue->run(core::Copy{text, {buffer, 1, 3, 7}, {2, 2, 2}});  // The driver cannot slice it so.
  EXPECT_EQ(download(*queue, buffer), "aabccd..effghh..");
  queue->run(core::Fill{{buffer, 0, 4, 8}, {1, 2, 2}, {std::byte{'#'}}});
  EXPECT_EQ(download(*queue, buffer), "#abc#d..#ffg#h..");
}

TEST_F(GpuCommands, ACopyToPageableMemoryNeitherKeepsItsCallerNorNeedsAWait) {
  const BufferPointer buffer = upload(*queue, "word");
  std::string text = "????";
  gpu.allow(0);
  queue->enqueue(launch(1));
  const auto copy = queue->enqueue(core::Copy{{buffer}, core::Region::at(text.data()), {4, 1, 1}});
  EXPECT_FALSE(copy->is_done());

  gpu.allow();
  ASSERT_TRUE(eventually([&] { return copy->is_done(); }));
  EXPECT_EQ(text, "word");
}

TEST_F(GpuCommands, ABufferMovesBetweenTheCpuAndTheGpu) {
  const auto cpu = make_cpu_device({});
  const auto host_queue = make_queue(*cpu);
  const BufferPointer buffer = upload(*host_queue, "aaaa");

  const auto on_gpu = queue->enqueue(fill(buffer, 'b', {1, 2}));
  const auto on_cpu = host_queue->enqueue(fill(buffer, 'c', {2, 1}), after(*on_gpu));
  queue->enqueue(core::Marker{}, after(*on_cpu));

  EXPECT_EQ(download(*queue, buffer), "abca");
}

TEST_F(GpuCommands, AChainOfNodesBecomesTheDriversGraphWhenItRunsAgain) {
  const auto graph = std::make_shared<core::Graph>();
  for (core::Graph::Number number = 1; number <= 2; ++number) {
    const auto operation = std::make_shared<core::Operation>();
    operation->command = launch(number);
    graph->add(operation);
  }
  graph->connect(1, 2);
  core::ExecutableGraph executable(*graph, false);

  gpu.allow(0);
  for (int round = 0; round < 3; ++round) {
    queue->enqueue(executable.replay());
  }
  gpu.allow();
  queue->finish();

  EXPECT_THAT(gpu.arguments_of_runs(), ElementsAre(1, 2, 1, 2, 1, 2));
  EXPECT_EQ(gpu.launches, 2);
  EXPECT_EQ(gpu.graph_launches, 2);
  EXPECT_EQ(gpu.records, 0);
}

}  // namespace
}  // namespace weft::test
