#pragma once

#include <cstdint>
#include <functional>

#include "core/sync.hpp"

namespace weft::core {

/// Holds `lock` across every fork, so that a child inherits what it guards in a consistent state.
/// `in_child` then runs, still under the lock, to forget the threads that the child does not have.
/// No thread may hold two such locks at once.
class ForkGuard {
 public:
  explicit ForkGuard(SpinLock& lock, std::function<void()> in_child = {});
  ForkGuard(const ForkGuard&) = delete;
  ForkGuard& operator=(const ForkGuard&) = delete;
  ~ForkGuard();

  /// How many forks lie between the process that loaded Weft and this one.
  static std::uint32_t generation() { return forks; }

 private:
  static void before_fork();
  static void after_fork_in_parent();
  static void after_fork_in_child();

  static std::uint32_t forks;

  SpinLock& lock_;
  std::function<void()> in_child_;
};

}  // namespace weft::core
