#include "devices/cpu/workspace.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/memory_tools.hpp"
#include "devices/cpu/kernel_call.hpp"
#include "devices/cpu/tuning.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {
namespace {

/// Enough for most kernels, so that scratch seldom has to grow.
constexpr std::size_t least_scratch = std::size_t{1} << 20;

}  // namespace

std::span<std::byte> Workspace::mapped(Mapping& stack) {
  if (stack.bytes().empty()) {
    stack = Mapping(image::kernel_stack_bytes + stack_margin);
    // Where huge pages are the default, one would make each thread's first frame cost 2 MiB.
    madvise(stack.bytes().data(), stack.bytes().size(), MADV_NOHUGEPAGE);
    announced_stacks_.push_back(core::announce_stack(stack.bytes()));
  }
  return stack.bytes();
}

std::span<std::byte> Workspace::stack_around(const std::byte* address) const {
  for (const std::span<std::byte> stack : {stack_.bytes(), fibre_stack_.bytes()}) {
    if (address >= stack.data() && address < stack.data() + stack.size()) {
      return stack;
    }
  }
  return {};
}

bool Workspace::is_beyond_a_stack(const void* address) const {
  return std::ranges::any_of(std::array{&stack_, &fibre_stack_}, [&](const Mapping* stack) {
    const auto lowest = reinterpret_cast<std::uintptr_t>(stack->bytes().data());
    return lowest != 0 &&
           lowest - reinterpret_cast<std::uintptr_t>(address) <= Mapping::guard_bytes;
  });
}

std::byte* Workspace::scratch(std::size_t bytes) {
  if (scratch_.bytes().empty() || scratch_.bytes().size() < bytes) {
    scratch_ = Mapping(std::bit_ceil(std::max(bytes, least_scratch)));
  }
  needed_large_scratch_ = bytes > tuning::kept_scratch_bytes;
  return scratch_.bytes().data();
}

std::unique_ptr<Workspace> Workspaces::take() {
  const std::thread::id user = std::this_thread::get_id();
  if (spare_.empty()) {
    spare_.push_back(std::make_unique<Workspace>());
  }
  const auto own = std::find_if(spare_.rbegin(), spare_.rend(),
                                [&](const auto& spare) { return spare->last_user_ == user; });
  if (own != spare_.rend()) {
    std::swap(*own, spare_.back());
  }
  std::unique_ptr<Workspace> workspace = std::move(spare_.back());
  spare_.pop_back();
  workspace->last_user_ = user;
  return workspace;
}

void Workspaces::give_back(std::unique_ptr<Workspace> workspace) {
  if (std::exchange(workspace->needed_large_scratch_, false)) {
    checks_until_release_ = tuning::large_scratch_checks;
  } else if (workspace->scratch_.bytes().size() > tuning::kept_scratch_bytes) {
    checks_until_release_ = std::max(checks_until_release_, 1U);
  }
  spare_.push_back(std::move(workspace));
}

std::vector<Mapping> Workspaces::release_unused_scratch() {
  std::vector<Mapping> released;
  if (!hold_large_scratch()) {
    return released;
  }
  if (--checks_until_release_ == 0) {
    for (const std::unique_ptr<Workspace>& workspace : spare_) {
      if (workspace->scratch_.bytes().size() > tuning::kept_scratch_bytes) {
        released.push_back(std::move(workspace->scratch_));
      }
    }
  }
  return released;
}

}  // namespace weft::cpu
