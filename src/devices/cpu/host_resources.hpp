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
  /// Empty if there is no such process.
  static std::optional<CpuSet> of(pid_t process);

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

/// The ranks with which this process shares them, itself included.
struct Neighbours {
  unsigned on_node = 1;  ///< These share the quota.
  unsigned on_same_cores = 1;
};

/// The whole cores that fall to each rank. It is 0 if there are more ranks than cores.
unsigned share_of_cores(unsigned allowed, std::optional<unsigned> quota, Neighbours neighbours);

}  // namespace weft::cpu
