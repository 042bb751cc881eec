#pragma once

#include <functional>
#include <string_view>

namespace weft::runtime {

/// This process's place among the ranks that a launcher has started on its node. Finding it takes
/// no MPI, so it is known before any thread pool starts.
struct NodeShare {
  std::string_view launcher;  ///< Empty if there is none.
  unsigned local_rank = 0;
  unsigned local_ranks = 1;
  unsigned ranks_on_same_cores = 1;  ///< This one included.
};

const NodeShare& node_share();

/// What a process can see of its launch.
struct Surroundings {
  /// Null if it is not set.
  std::function<const char*(const char* name)> variable;
  unsigned own_cores = 1;
  /// Of the nearest ancestor whose environment lacks that variable.
  std::function<unsigned(std::string_view name)> cores_of_launcher;
};

NodeShare find_node_share(const Surroundings& surroundings);

}  // namespace weft::runtime
