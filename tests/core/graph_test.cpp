#include <gmock/gmock.h>

#include <mutex>
#include <random>

#include "core/commands.hpp"
#include "core/executable_graph.hpp"
#include "core/host_call.hpp"
#include "core/plan.hpp"
#include "core/remote_device.hpp"
#include "support/eventually.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

using core::ExecutableGraph;
using core::Graph;
using core::Outcome;
using Number = Graph::Number;

std::shared_ptr<core::Operation> operation(core::Command command = {}) {
  auto made = std::make_shared<core::Operation>();
  made->command = std::move(command);
  return made;
}

Number add(Graph& graph, core::Command command, const std::vector<Number>& after = {},
           std::shared_ptr<Graph> child = nullptr) {
  const Number number = graph.add(operation(std::move(command)), std::move(child));
  for (const Number earlier : after) {
    graph.connect(earlier, number);
  }
  return number;
}

core::Fill set(char& place, char letter, std::size_t count = 1) {
  return {core::Region::at(&place), {count, 1, 1}, {static_cast<std::byte>(letter)}};
}

core::Copy copy(const char& from, char& to) {
  return {core::Region::at(&from), core::Region::at(&to), {1, 1, 1}};
}

void allow_all(const core::Operation& /*before*/, const core::Operation& /*now*/,
               core::NodeName /*name*/) {}

class Graphs : public testing::TestWithParam<std::string> {
 protected:
  Outcome run(const Graph& source) {
    return queue->enqueue(ExecutableGraph(source, false).replay())->wait();
  }

  std::unique_ptr<core::Device> device =
      GetParam() == "remote" ? std::make_unique<RemoteDevice>()
                             : make_cpu_device({.cpu_threads = GetParam() == "one_core" ? 1U : 4U});
  std::shared_ptr<core::Queue> queue = make_queue(*device);
  core::UserEvent gate;
  Graph graph;
  std::string text = "....";
};

INSTANTIATE_TEST_SUITE_P(, Graphs, testing::Values("one_core", "four_cores", "remote"),
                         [](const auto& info) { return info.param; });

TEST_P(Graphs, AReplayKeepsItsPlaceInTheQueue) {
  add(graph, copy(text[0], text[1]));
  add(graph, copy(text[0], text[2]));
  queue->enqueue(set(text[0], 'a'), after(gate));
  queue->enqueue(ExecutableGraph(graph, false).replay());
  queue->enqueue(copy(text[2], text[3]));

  gate.settle(Outcome::succeeded);

  queue->finish();
  EXPECT_EQ(text, "aaaa");
}

TEST_P(Graphs, AChainOfBriefAndLongStepsIsOneStageAndRunsInOrder) {
  std::string large(std::size_t{1} << 20, '.');
  const auto child = std::make_shared<Graph>();
  add(*child, copy(large.back(), text[0]), {add(*child, set(large[0], 'a', large.size()))});
  Number last = add(graph, set(large.back(), 'x'));
  last = add(graph, {}, {last}, child);
  last = add(graph, {}, {last});
  last = add(graph, copy(text[0], text[1]), {last});
  add(graph, set(large[0], 'b', large.size()), {last});

  EXPECT_EQ(core::Plan(graph, false).stage_count(), 1);
  EXPECT_EQ(run(graph), Outcome::succeeded);
  EXPECT_EQ(text + large.back(), "aa..b");
}

TEST_P(Graphs, EveryNodeOfARandomGraphRunsOnceAfterItsDependencies) {
  std::mt19937 random(1);
  constexpr Number count = 300;
  // Each node passes on a mark from one of its dependencies, or else looks for theirs.
  std::string marks(count + 1, '.');
  for (Number number = 1; number <= count; ++number) {
    std::vector<Number> earlier(number == 1 ? 0 : random() % 3);
    std::ranges::generate(earlier,
                          [&] { return number - 1 - (random() % std::min(number - 1, 4U)); });
    const auto look = [&marks, earlier, number] {
      EXPECT_TRUE(std::ranges::all_of(earlier, [&](Number other) { return marks[other] == 'x'; }));
      EXPECT_EQ(std::exchange(marks[number], 'x'), '.');
    };
    const bool copies = !earlier.empty() && random() % 3 != 0;
    add(graph,
        copies ? core::Command(copy(marks[earlier.back()], marks[number])) : core::host_call(look),
        earlier);
  }

  EXPECT_EQ(run(graph), Outcome::succeeded);
  EXPECT_EQ(std::ranges::count(marks, 'x'), count);
}

TEST_P(Graphs, BranchesRunSideBySide) {
  std::atomic<int> arrived = 0;
  const auto meet = [&] {
    ++arrived;
    EXPECT_TRUE(eventually([&] { return arrived == 2; }));
  };
  const Number root = add(graph, set(text[0], 'a'));
  add(graph, core::host_call(meet), {root});
  add(graph, core::host_call(meet), {root});

  EXPECT_EQ(run(graph), Outcome::succeeded);
}

TEST_P(Graphs, NodesThatUseBuffersGetTheirContents) {
  const BufferPointer buffer = upload(*queue, "abc");
  add(graph, fill(buffer, 'y', {1, 1}), {add(graph, fill(buffer, 'x', {0, 2}))});

  EXPECT_EQ(run(graph), Outcome::succeeded);
  EXPECT_EQ(download(*queue, buffer), "xyc");
}

TEST_P(Graphs, WhatFollowsAFailedNodeDoesNotRun) {
  const auto give_up = []() -> std::shared_ptr<core::Event> { fail(Cause::trapped, "gave up"); };
  add(graph, set(text[0], 'a'), {add(graph, core::Call{give_up})});

  EXPECT_EQ(run(graph), Outcome::dependency_failed);
  EXPECT_THAT([&] { queue->finish(); }, fails_with(Cause::trapped, "gave up"));
  EXPECT_EQ(text, "....");
}

TEST_P(Graphs, ALaunchInFlightIsNotAffectedByChangesAndKeepsWhatTheGraphRetained) {
  const Number node = add(graph, set(text[0], 'a'));
  const std::weak_ptr<const void> kept =
      graph.retained.emplace(std::make_shared<int>(), 1).first->first;
  auto executable = std::make_unique<ExecutableGraph>(graph, false);
  queue->enqueue(executable->replay(), after(gate));

  executable->edit({graph.id(), node}).operation = operation(set(text[1], 'b'));
  queue->enqueue(executable->replay());
  executable->edit({graph.id(), node}).is_enabled = false;
  queue->enqueue(set(text[1], 'c'));
  queue->enqueue(executable->replay());
  executable.reset();
  graph.retained.clear();

  EXPECT_FALSE(kept.expired());
  gate.settle(Outcome::succeeded);
  queue->finish();
  EXPECT_EQ(text, "ac..");
  EXPECT_TRUE(kept.expired());
}

TEST_P(Graphs, AStepOfAChainCanBecomeACall) {
  const Number middle = add(graph, {}, {add(graph, set(text[0], 'a'))});
  add(graph, copy(text[1], text[2]), {middle});
  ExecutableGraph executable(graph, false);

  executable.edit({graph.id(), middle}).operation =
      operation(core::host_call([&] { text[1] = text[0]; }));

  queue->run(executable.replay());
  EXPECT_EQ(text, "aaa.");
}

TEST_P(Graphs, AnUpdatePairsNodesByTheirEdgesAndNotByTheirAge) {
  const Number left = add(graph, set(text[0], 'a'));
  add(graph, {}, {left, add(graph, set(text[1], 'a'))});
  ExecutableGraph executable(graph, false);
  executable.edit({graph.id(), left}).is_enabled = false;
  Graph other;
  const Number right = add(other, set(text[3], 'r'));
  add(other, {}, {add(other, set(text[2], 'l')), right});

  EXPECT_FALSE(executable.update(other, allow_all));

  queue->run(executable.replay());
  EXPECT_EQ(text, "...r");
}

TEST(Graph, AnUpdateWithAnotherShapeNamesTheNodeAndChangesNothing) {
  Graph fork;
  const Number root = add(fork, {});
  add(fork, {}, {root});
  add(fork, {}, {root});
  Graph other;
  add(other, {}, {add(other, {})});
  const Number loner = add(other, {});
  ExecutableGraph executable(fork, false);

  const auto mismatch = executable.update(other, allow_all);

  ASSERT_TRUE(mismatch);
  EXPECT_EQ(mismatch->node.number, loner);
  EXPECT_EQ(executable.find({fork.id(), root})->operation, fork.at(root).operation);
}

TEST(Graph, ACycleIsFoundInAChildAndNamedByANodeOnIt) {
  const auto child = std::make_shared<Graph>();
  const Number beyond = add(*child, {});
  const Number first = add(*child, {});
  const Number second = add(*child, {}, {first});
  child->connect(second, beyond);
  Graph graph;
  add(graph, {}, {}, child);
  EXPECT_FALSE(core::find_cycle(graph));

  child->connect(second, first);

  ASSERT_TRUE(core::find_cycle(graph));
  EXPECT_EQ(core::find_cycle(graph)->graph_id, child->id());
  EXPECT_THAT(core::find_cycle(graph)->number, testing::AnyOf(first, second));
}

TEST(Graph, NestingHasALimitUpToWhichItWorks) {
  Graph outermost;
  Graph* innermost = &outermost;
  for (unsigned level = 1; level < Graph::most_levels; ++level) {
    innermost = innermost->at(add(*innermost, {}, {}, std::make_shared<Graph>())).child().get();
  }
  EXPECT_THAT([&] { add(*innermost, {}, {}, std::make_shared<Graph>()); },
              fails_with(Cause::invalid_value, "nested more than 1000 deep"));
  EXPECT_FALSE(ExecutableGraph(outermost, false).update(outermost, allow_all));
}

TEST(Graph, AVeryLongChainOfCallsTakesNoStack) {
  const auto device = make_cpu_device({});
  constexpr Number count = 50'000;
  Number calls = 0;
  const auto call = operation(core::Call{[&] {
    ++calls;
    return nullptr;
  }});
  Graph graph;
  for (Number last = graph.add(call); last < count; ++last) {
    graph.connect(last, graph.add(call));
  }
  core::UserEvent gate;
  const auto task =
      make_queue(*device)->enqueue(ExecutableGraph(graph, false).replay(), after(gate));

  gate.settle(Outcome::succeeded);

  EXPECT_EQ(task->wait(), Outcome::succeeded);
  EXPECT_EQ(calls, count);
}

}  // namespace
}  // namespace weft::test
