#pragma once

#include <sched.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// The cores and memory that this process may use.
namespace weft::cpu {

class CpuSet {
 public:
  /// The calling thread's affinity mask.
  static CpuSet allowed();

  [[nodiscard]] unsigned size() const;

  /// A new thread inherits the mask of its creator, which OpenMP may have pinned to one core.
  void confine_this_thread() const;

 private:
  [[nodiscard]] std::size_t bytes() const { return words_.size() * sizeof(cpu_set_t); }

  std::vector<cpu_set_t> words_;
};

struct CgroupLimits {
  std::optional<unsigned> cores;  ///< The CPU quota, rounded up.
  std::optional<std::uint64_t> memory_bytes;
};

/// The tightest limits, of version 1 or 2, on this process's control groups and their ancestors.
/// A file that is missing or makes no sense sets no limit. All paths are taken below `root`.
CgroupLimits read_cgroup_limits(const std::string& root = "");

std::uint64_t physical_memory_bytes();

}  // namespace weft::cpu
