#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include "core/allocation.hpp"
#include "devices/cpu/mapping.hpp"

namespace weft::cpu {

/// The memory that one thread needs to run kernels. Each part is mapped at its first use.
class Workspace {
 public:
  std::span<std::byte> stack() { return mapped(stack_); }
  std::span<std::byte> fibre_stack() { return mapped(fibre_stack_); }
  /// Empty for an address on neither, as on the thread's own.
  [[nodiscard]] std::span<std::byte> stack_around(const std::byte* address) const;
  [[nodiscard]] bool is_beyond_a_stack(const void* address) const;

  /// At least `bytes`, with no particular contents. Valid until the next call.
  std::byte* scratch(std::size_t bytes);

 private:
  friend class Workspaces;

  std::span<std::byte> mapped(Mapping& stack);

  Mapping stack_;
  Mapping fibre_stack_;
  Mapping scratch_;
  std::vector<core::Allocation> announced_stacks_;
  bool needed_large_scratch_ = false;
  std::thread::id last_user_;
};

/// Workspaces that are not in use. Not thread-safe.
class Workspaces {
 public:
  /// Prefers the one that this thread had last, which may still be in its cache.
  std::unique_ptr<Workspace> take();
  void give_back(std::unique_ptr<Workspace> workspace);

  /// Large scratch memory is kept for the next launch, since touching it afresh is slow.
  [[nodiscard]] bool hold_large_scratch() const { return checks_until_release_ > 0; }
  /// To be called at each of the pool's checks. Returns it once no launch has needed it for a
  /// while.
  std::vector<Mapping> release_unused_scratch();

 private:
  std::vector<std::unique_ptr<Workspace>> spare_;
  unsigned checks_until_release_ = 0;
};

}  // namespace weft::cpu
