#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <mutex>
#include <vector>

#include "devices/nvidia/driver.hpp"
#include "image/image.hpp"

namespace weft::test {

/// A driver of one GPU, whose streams run only when they are asked about, in any order that their
/// events allow. A call that needs a context fails the test if none is current.
struct Simulation {
  /// A launch. Every kernel has one parameter of 8 bytes.
  struct Run {
    std::uint64_t argument = 0;
    image::GroupShape groups{};
    std::array<std::uint64_t, 3> first_item{};
    unsigned shared_bytes = 0;
  };

  /// Starts afresh. There is one simulation at a time.
  static Simulation& start();

  nvidia::Driver driver;

  std::recursive_mutex mutex;
  int capability = 80;
  std::size_t free_bytes = std::size_t{1} << 30;
  /// Kernels that may still run. A stream goes no further than one that may not.
  std::uint64_t allowance = std::numeric_limits<std::uint64_t>::max();
  /// What the GPU makes of each kernel that it runs.
  std::function<nvidia::Result(const Run&)> judge;

  std::vector<Run> runs;
  unsigned launches = 0;  ///< That the driver has been given, outside graphs.
  unsigned graph_launches = 0;
  unsigned streams = 0;
  unsigned records = 0;
  std::atomic<unsigned> frees = 0;

  void allow(std::uint64_t kernels = std::numeric_limits<std::uint64_t>::max()) {
    const std::scoped_lock hold(mutex);
    allowance = kernels;
  }

  std::vector<std::uint64_t> arguments_of_runs() {
    const std::scoped_lock hold(mutex);
    std::vector<std::uint64_t> arguments;
    arguments.reserve(runs.size());
    for (const Run& run : runs) {
      arguments.push_back(run.argument);
    }
    return arguments;
  }
};

}  // namespace weft::test
