// What queues and the library know of graphs. Built programs hold these numbers, so they only grow.
#pragma once

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };
enum class queue_state { executing, recording };

enum class node_type {
  empty,
  subgraph,
  kernel,
  memcpy,
  memset,
  memfill,
  prefetch,
  memadvise,
  ext_oneapi_barrier,
  host_task,
  async_malloc,
  async_free,
  native_command,
};

template <graph_state State = graph_state::modifiable>
class command_graph;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

using ExecutableGraph =
    ext::oneapi::experimental::command_graph<ext::oneapi::experimental::graph_state::executable>;

}  // namespace sycl::detail
