#include "devices/cpu/turn.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

#include "core/command_name.hpp"
#include "devices/cpu/kernel_call.hpp"

namespace weft::cpu {

Turn::Turn(RunningLaunch& running, Workspace& workspace, image::CpuExchange& exchange,
           std::span<const std::byte> arguments, std::span<const std::byte> local,
           std::span<const std::byte> frame)
    : CpuLaunch{.global_offset = running.launch.grid.offset,
                .group_count = running.launch.grid.group_count,
                .group_shape = running.launch.grid.group_shape,
                .dimensions = running.launch.grid.dimensions,
                .largest_buffer_bytes = running.launch.largest_allocation_bytes,
                .services = &service_table,
                .exchange = &exchange},
      running_(running),
      workspace_(workspace),
      arguments_(arguments),
      local_(local),
      frame_(frame) {
  if (running.launch.grid.piece) {
    piece = *running.launch.grid.piece;
  }
  for (const core::Launch::Binding& binding : running.launch.bindings) {
    largest_buffer_bytes = std::max<std::uint64_t>(largest_buffer_bytes, binding.buffer->size());
  }
}

void Turn::conclude(const std::optional<Fault>& fault) {
  if (fault) {
    record_failure(*fault);
  }
  if (checker_) {
    std::exchange(checker_, nullptr)
        ->finish(/*is_complete=*/!running_.has_failed && !running_.task.is_halted());
  }
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  if (later_groups_ && later_groups_->valid()) {
    later_groups_->get();
  }
}

void Turn::record_failure(const Fault& fault) {
  const auto crash = [&](Cause cause, std::string what) {
    if (!checker_) {
      what += ". Run the program with `weft check` to find the line";
    }
    record_failure(cause, what);
  };
  if (fault.signal != SIGSEGV && fault.signal != SIGBUS) {
    crash(Cause::trapped, "trapped, or reached code whose behaviour is undefined");
  } else if (!fault.address) {
    crash(Cause::illegal_address, "used an address that is invalid or misaligned");
  } else if (workspace_.is_beyond_a_stack(*fault.address)) {
    record_failure(Cause::illegal_address, "ran out of stack");
  } else {
    crash(Cause::illegal_address,
          fmt::format("touched address {}, which is not mapped for that", *fault.address));
  }
}

void Turn::record_failure(Cause cause, std::string_view what) noexcept {
  if (running_.has_failed.exchange(true)) {
    return;
  }
  try {
    fail(cause, "kernel '{}' {}", core::title_of(running_.kernel), what);
  } catch (...) {
    failure_ = std::current_exception();
  }
}

std::span<const std::byte> Turn::stack_in_use() const {
  // They are above this call, on whichever stack it runs.
  const auto* here = static_cast<const std::byte*>(__builtin_frame_address(0));
  const std::span<std::byte> stack = workspace_.stack_around(here);
  const std::byte* top =
      stack.empty() ? reinterpret_cast<const std::byte*>(this) : stack.data() + stack.size();
  return {here, std::max(here, top)};
}

image::MemorySpace Turn::space_of(const std::byte* pointer) const {
  const auto is_in = [&](std::span<const std::byte> memory) {
    return pointer >= memory.data() && pointer < memory.data() + memory.size();
  };
  if (is_in(local_)) {
    return image::MemorySpace::local;
  }
  const bool is_private = is_in(frame_) || is_in(stack_in_use());
  return is_private ? image::MemorySpace::private_ : image::MemorySpace::global;
}

void Turn::give_up_after_failure() const {
  if (running_.has_failed.load(std::memory_order_relaxed) || running_.task.is_halted()) {
    abandon_kernel();
  }
}

void Turn::await_grid() {
  if (running_.grid == nullptr) {
    record_failure(Cause::trapped, "synchronises its grid, but its launch is not cooperative");
  } else {
    running_.grid->arrive_and_wait();
  }
  give_up_after_failure();
}

void Turn::let_others_run(core::Clock::time_point since) {
  give_up_after_failure();
  if (!later_groups_ && core::Clock::now() - since > tuning::stall_time) {
    later_groups_ = running_.start_later_groups();
  }
  std::this_thread::yield();
}

void Turn::run_on_fibres(image::CpuFibre fibre) {
  if (!fibres_) {
    prepare_for_stack_overflow();
    fibres_.emplace(*exchange, group_shape, workspace_.fibre_stack());
  }
  fibres_->start_group(fibre);
  // Most waits are for a work-item of the same group, and end within a round or two.
  constexpr unsigned rounds_per_yield = 64;
  unsigned rounds = 0;
  std::optional<core::Clock::time_point> since;
  for (Fibres::Stop stop{}; (stop = fibres_->run()) != Fibres::Stop::finished;) {
    if (stop == Fibres::Stop::grid_barrier) {
      await_grid();
    } else if (++rounds % rounds_per_yield == 0) {
      since = since.value_or(core::Clock::now());
      let_others_run(*since);
    }
  }
}

}  // namespace weft::cpu
