#include <fstream>
#include <future>
#include <sstream>
#include <thread>

#include "api/sycl/graph_support.hpp"

namespace weft::test {
namespace {

using oneapi::node;
using oneapi::node_type;
using oneapi::queue_state;
using oneapi::property::graph::assume_buffer_outlives_graph;
using oneapi::property::graph::updatable;
using oneapi::property::node::depends_on;
using oneapi::property::node::depends_on_all_leaves;
using Nodes = std::vector<node>;

class Graphs : public WithDigits {
 protected:
  long run(const oneapi::command_graph<oneapi::graph_state::executable>& executable) {
    unordered.ext_oneapi_graph(executable);
    return take();
  }

  static Nodes before(const sycl::event& event) {
    return node::get_node_from_event(event).get_predecessors();
  }

  static Nodes nodes_of(const std::vector<sycl::event>& events) {
    Nodes nodes;
    for (const sycl::event& each : events) nodes.push_back(node::get_node_from_event(each));
    return nodes;
  }

  Graph graph{queue, {assume_buffer_outlives_graph()}};
};

TEST_F(Graphs, ExplicitNodesRunInTheOrderOfTheirEdges) {
  node second = graph.add(appending(2));
  node first = graph.add(appending(1));
  graph.make_edge(first, second);
  const node join = graph.add(depends_on(first, second));
  const node last = graph.add(appending(3), {depends_on_all_leaves()});

  EXPECT_EQ(run(graph.finalize()), 123);
  EXPECT_TRUE(graph.get_nodes() == (Nodes{second, first, join, last}));
  EXPECT_TRUE(graph.get_root_nodes() == Nodes{first});
  EXPECT_TRUE(first.get_successors() == (Nodes{second, join}));
  EXPECT_TRUE(last.get_predecessors() == Nodes{join});
  EXPECT_TRUE(join.get_type() == node_type::empty);
  EXPECT_EQ(std::hash<node>()(first), std::hash<node>()(graph.get_root_nodes().front()));
}

TEST_F(Graphs, BadEdgesAreRefused) {
  const node first = graph.add();
  const node last = graph.add(depends_on(graph.add(depends_on(first))));
  EXPECT_INVALID(graph.make_edge(last, first), "cycle");
  EXPECT_INVALID(graph.make_edge(first, first), "itself");

  Graph unchecked(queue, oneapi::property::graph::no_cycle_check());
  const node stranger = unchecked.add();
  EXPECT_INVALID(graph.make_edge(first, stranger), "another graph");
  unchecked.make_edge(unchecked.add(depends_on(stranger)), stranger);
  EXPECT_INVALID(unchecked.finalize(), "cycle");
}

TEST_F(Graphs, RecordedCommandsRunOnlyWithTheirGraph) {
  graph.begin_recording(queue);
  EXPECT_TRUE(queue.ext_oneapi_get_state() == queue_state::recording);
  EXPECT_TRUE(queue.ext_oneapi_get_graph() == graph);
  append(queue, 1);
  graph.end_recording();
  graph.begin_recording(queue);
  append(queue, 2);
  graph.end_recording(queue);
  EXPECT_EQ(take(), 0);

  const auto executable = graph.finalize();
  for (int each = 0; each < 4; ++each) unordered.ext_oneapi_graph(executable);
  EXPECT_EQ(take(), 12121212);
  EXPECT_EQ(graph.get_root_nodes().size(), 1);
}

TEST_F(Graphs, EventsAndBarriersBecomeEdges) {
  graph.begin_recording(unordered);
  const sycl::event first = append(unordered, 1);
  const sycl::event second = append(unordered, 2, {first});
  const sycl::event apart = unordered.fill(number + 1, 7L, 1);
  const sycl::event barrier = unordered.ext_oneapi_submit_barrier();
  const sycl::event last = append(unordered, 3);
  graph.end_recording();

  EXPECT_TRUE(before(apart).empty());
  EXPECT_TRUE(before(barrier) == nodes_of({second, apart}));
  EXPECT_TRUE(before(last) == nodes_of({barrier}));
  EXPECT_EQ(run(graph.finalize()), 123);
}

TEST_F(Graphs, ARecordedEventDrawsAnotherQueueIn) {
  graph.begin_recording(queue);
  const sycl::event recorded = append(unordered, 2, {append(queue, 1)});
  EXPECT_TRUE(unordered.ext_oneapi_get_state() == queue_state::recording);
  graph.end_recording();

  EXPECT_INVALID(append(unordered, 3, {recorded}), "only in that recording");
  EXPECT_EQ(run(graph.finalize()), 12);
}

TEST_F(Graphs, WhatARecordingCannotDoIsRefused) {
  const sycl::event outside = append(queue, 1);
  EXPECT_INVALID(node::get_node_from_event(outside), "recorded");
  EXPECT_INVALID(queue.ext_oneapi_get_graph(), "not being recorded");
  EXPECT_INVALID(graph.add([](sycl::handler& group) { group.ext_oneapi_barrier(); }), "barrier");
  {
    Graph brief(queue);
    brief.begin_recording(queue);
    const sycl::event inside = append(queue, 2);
    EXPECT_INVALID(queue.wait(), "cannot wait for");
    EXPECT_INVALID(inside.wait(), "no single end");
    EXPECT_INVALID(inside.get_info<sycl::info::event::command_execution_status>(), "no single end");
    EXPECT_INVALID(append(queue, 3, {outside}), "the same graph");
    EXPECT_INVALID(brief.add(), "end_recording");
    EXPECT_INVALID(graph.begin_recording(queue), "already");
    EXPECT_INVALID(graph.end_recording(queue), "another graph");
    EXPECT_TRUE(queue.ext_oneapi_get_graph() == brief);
  }
  EXPECT_EQ(take(), 1) << "a graph's end is that of its recordings";

  sycl::queue foreign(sycl::context(queue.get_device()), queue.get_device());
  EXPECT_INVALID(graph.begin_recording(foreign), "context");
  EXPECT_INVALID(foreign.ext_oneapi_graph(graph.finalize()), "context");
}

TEST_F(Graphs, EveryKindOfCommandCanBeANode) {
  struct Odd {
    long values[3];
  };
  const auto inner = [&] {
    Graph part(queue);
    part.add(appending(5), depends_on(part.add(appending(4))));
    return part.finalize();
  }();
  graph.begin_recording(queue);
  queue.memset(number, 0, sizeof(long));
  queue.fill(number + 1, Odd{{1, 2, 3}}, 5);
  queue.copy(number + 15, number, 1);
  queue.prefetch(number, sizeof(long));
  queue.mem_advise(number, sizeof(long), 0);
  queue.ext_oneapi_graph(inner);
  queue.submit([&](sycl::handler& group) { group.host_task(Append{number, 6}); });
  append(queue, 7);
  graph.end_recording();

  std::vector<node_type> types;
  for (const node& each : graph.get_nodes()) types.push_back(each.get_type());
  using enum node_type;
  EXPECT_TRUE(types == (std::vector{memset, memfill, memcpy, prefetch, memadvise, subgraph,
                                    host_task, kernel}));
  const auto executable = graph.finalize();
  EXPECT_EQ(run(executable), 34567);
  EXPECT_EQ(run(executable), 34567);
  EXPECT_EQ(run(inner), 45);
}

TEST_F(Graphs, AccessorsOrderNodesAndSubmissions) {
  sycl::buffer<long> buffer(1);
  sycl::host_accessor{buffer}[0] = 0;
  const auto writing = [&](int digit) {
    return [&buffer, digit](sycl::handler& group) {
      group.single_task([digit, to = sycl::accessor(buffer, group)] { Append{&to[0], digit}(); });
    };
  };
  const auto reading = [&](sycl::handler& group) {
    group.copy(sycl::accessor(buffer, group, sycl::read_only), number);
  };
  const node writer = graph.add(writing(2));
  const node reader = graph.add(reading);
  EXPECT_TRUE(reader.get_predecessors() == Nodes{writer});
  EXPECT_TRUE(graph.add(writing(3)).get_predecessors() == (Nodes{writer, reader}));
  EXPECT_INVALID(Graph(queue).add(reading), "assume_buffer_outlives_graph");

  {
    const sycl::host_accessor gate(buffer);
    unordered.submit(writing(1));
    queue.ext_oneapi_graph(graph.finalize());
    unordered.submit(writing(4));
  }
  EXPECT_EQ(sycl::host_accessor{buffer}[0], 1234);
  EXPECT_EQ(take(), 12);

  graph.begin_recording(queue);
  queue.submit(reading);
  EXPECT_INVALID(sycl::host_accessor{buffer}, "being recorded");
  graph.end_recording();
  EXPECT_EQ(sycl::host_accessor{buffer}[0], 1234);
}

TEST_F(Graphs, AHostTasksErrorGoesToTheQueueThatRanIt) {
  graph.begin_recording(queue);
  queue.submit([](sycl::handler& group) { group.host_task([] { throw 1; }); });
  graph.end_recording();

  std::size_t errors = 0;
  sycl::queue listener([&](const sycl::exception_list& list) { errors += list.size(); });
  const auto executable = graph.finalize();
  listener.ext_oneapi_graph(executable);
  listener.ext_oneapi_graph(executable);
  listener.wait_and_throw();
  EXPECT_EQ(errors, 2);
  EXPECT_EQ(take(), 0);
}

TEST_F(Graphs, AnUpdateLeavesEarlierSubmissionsAlone) {
  graph.add(appending(1));
  auto executable = graph.finalize(updatable());
  Graph other(queue);
  other.add(appending(2));
  EXPECT_INVALID(graph.finalize().update(other), "updatable");

  std::promise<void> gate;
  queue.submit([&](sycl::handler& group) { group.host_task([&] { gate.get_future().wait(); }); });
  queue.ext_oneapi_graph(executable);
  executable.update(other);
  unordered.ext_oneapi_graph(executable);
  gate.set_value();
  EXPECT_EQ(take(), 12);

  EXPECT_INVALID(executable.update(other.add()), "was not in the graph");
  EXPECT_INVALID(executable.update(other), "1 nodes");
  Graph empty(queue);
  empty.add();
  EXPECT_INVALID(executable.update(empty), "type or edges");
}

TEST_F(Graphs, ANodeTakesANewRange) {
  const auto count = [](long* total, std::size_t amount) {
    sycl::atomic_ref<long, sycl::memory_order::relaxed, sycl::memory_scope::device>(*total) +=
        static_cast<long>(amount);
  };
  node plain = graph.add([&](sycl::handler& group) {
    group.parallel_for(sycl::range(0, 3), [=, to = number, weight = char{1}](sycl::item<2> item) {
      count(to, weight * item.get_range(1));
    });
  });
  node grouped = graph.add([&](sycl::handler& group) {
    group.parallel_for(sycl::nd_range<1>(4, 2),
                       [=, to = number](sycl::nd_item<1>) { count(to, 1'000'000); });
  });
  auto executable = graph.finalize(updatable());
  plain.update_range(sycl::range(2, 100));
  EXPECT_EQ(run(executable), 4'000'000);
  executable.update(plain);
  EXPECT_EQ(run(executable), 4'020'000);

  plain.update_nd_range(sycl::nd_range<2>({2, 4}, {1, 2}));
  grouped.update_range(sycl::range(37));
  executable.update({plain, grouped});
  EXPECT_EQ(run(executable), 37'000'032);
  grouped.update_range(sycl::range(0));
  EXPECT_EQ(run(graph.finalize()), 32);
  grouped.update_nd_range(sycl::nd_range<1>(6, 3));
  EXPECT_EQ(run(graph.finalize()), 6'000'032);

  EXPECT_INVALID(plain.update_range(sycl::range(2)), "2 dimensions");
  EXPECT_INVALID(graph.add().update_range(sycl::range(2)), "kernel");
  EXPECT_TRUE(throws([&] { grouped.update_nd_range(sycl::nd_range<1>(7, 3)); }, "multiple",
                     sycl::errc::nd_range));
}

TEST_F(Graphs, AReductionRunsAgainButKeepsItsRange) {
  node sum = graph.add([&](sycl::handler& group) {
    group.parallel_for(sycl::nd_range<1>(256, 32), sycl::reduction(number, sycl::plus<>()),
                       [](sycl::nd_item<1>, auto& total) { total += 1; });
  });
  const auto executable = graph.finalize();
  unordered.ext_oneapi_graph(executable);
  EXPECT_EQ(run(executable), 512);
  EXPECT_TRUE(throws([&] { sum.update_range(sycl::range(512)); }, "reductions",
                     sycl::errc::feature_not_supported));
}

TEST_F(Graphs, AStreamPrintsAtEachSubmission) {
  graph.add([](sycl::handler& group) {
    group.single_task([out = sycl::stream(64, 64, group)] { out << "again"; });
  });
  const auto executable = graph.finalize();
  testing::internal::CaptureStdout();
  run(executable);
  run(executable);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "againagain");
}

TEST_F(Graphs, ADynamicGroupChangesAllItsNodes) {
  oneapi::dynamic_command_group choices(graph, {appending(1), appending(2)});
  const node first = graph.add(choices);
  const node second = graph.add(choices, depends_on(first));
  auto executable = graph.finalize(updatable());
  choices.set_active_index(1);
  EXPECT_EQ(choices.get_active_index(), 1);
  EXPECT_EQ(run(executable), 11);
  executable.update(second);
  EXPECT_EQ(run(executable), 12);
  EXPECT_EQ(run(graph.finalize()), 22);

  EXPECT_INVALID(choices.set_active_index(2), "has 2 functions");
  EXPECT_INVALID(Graph(queue).add(choices), "another graph");
  EXPECT_INVALID(oneapi::dynamic_command_group(graph, {}), "has 0 functions");
  EXPECT_INVALID(oneapi::dynamic_command_group(graph, {[](sycl::handler&) {}}), "only kernels");
}

TEST_F(Graphs, ASubmissionsTimesSpanItsNodes) {
  graph.add([](sycl::handler& group) {
    group.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); });
  });
  sycl::queue timed{sycl::property::queue::enable_profiling()};
  const sycl::event event =
      timed.ext_oneapi_graph(graph.finalize(oneapi::property::graph::enable_profiling()));
  EXPECT_GE(event.get_profiling_info<sycl::info::event_profiling::command_end>() -
                event.get_profiling_info<sycl::info::event_profiling::command_start>(),
            4'000'000);
}

TEST_F(Graphs, ADrawingHasNamesAndEdges) {
  graph.add(depends_on(graph.add(appending(1))));
  const std::string path = testing::TempDir() + std::to_string(getpid()) + ".dot";
  graph.print_graph(path, true);
  const std::string text = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  std::remove(path.c_str());

  EXPECT_NE(text.find(R"("kernel\nweft::test::Append\n1 groups)"), std::string::npos) << text;
  EXPECT_NE(text.find("_node_1 -> "), std::string::npos) << text;
  EXPECT_INVALID(graph.print_graph("graph.png"), ".dot");
  EXPECT_INVALID(graph.print_graph(path + "/nowhere.dot"), "cannot write");
}

}  // namespace
}  // namespace weft::test
