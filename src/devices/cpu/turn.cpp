#include "devices/cpu/turn.hpp"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <thread>

#include "core/command_name.hpp"
#include "devices/cpu/check/services.hpp"
#include "devices/cpu/kernel_call.hpp"
#include "devices/cpu/stack_switch.hpp"
#include "image/print.hpp"

namespace weft::cpu {

using image::CpuLaunch;

struct Services {
  /// A shorter sleep would overrun by more than its length.
  static constexpr std::chrono::microseconds shortest_sleep{100};

  /// Goes through the application's own stdout, so it keeps its order with the host's output.
  static int print(const CpuLaunch* launch, const char* format, const std::byte* arguments,
                   std::uint32_t argument_bytes) {
    Turn::of(launch).running_.has_printed.store(true, std::memory_order_relaxed);
    try {
      const std::string text = image::format_print(format, {arguments, argument_bytes});
      return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() ? 0 : -1;
    } catch (const std::exception&) {
      return -1;
    }
  }

  static void* allocate(const CpuLaunch* launch, std::uint64_t bytes) {
    return Turn::of(launch).running_.kernel.heap().allocate(bytes);
  }

  static void release(const CpuLaunch* launch, void* address) {
    Turn& turn = Turn::of(launch);
    if (turn.checker_) {
      turn.checker_->forget_allocations();
    }
    if (address != nullptr && !turn.running_.kernel.heap().release(address)) {
      turn.record_failure(Cause::trapped,
                          "freed memory that no kernel has allocated, or freed it twice");
      abandon_kernel();
    }
  }

  static std::uint64_t clock(const CpuLaunch* /*launch*/) {
    return std::chrono::nanoseconds(core::Clock::now().time_since_epoch()).count();
  }

  /// A group's work-items take turns, so each gets its share of the time.
  static void pause(const CpuLaunch* launch, std::uint32_t nanoseconds) {
    const Turn& turn = Turn::of(launch);
    turn.give_up_after_failure();
    const std::chrono::nanoseconds share(nanoseconds / turn.running_.launch.grid.group_items());
    if (share >= shortest_sleep) {
      std::this_thread::sleep_for(share);
      return;
    }
    for (const auto end = core::Clock::now() + share; core::Clock::now() < end;) {
    }
  }

  static void assert_failed(const CpuLaunch* launch, const char* expression, const char* file,
                            std::uint32_t line, const char* function, std::uint64_t x,
                            std::uint64_t y, std::uint64_t z) {
    const auto [width, height, depth] = launch->group_shape;
    std::fprintf(stderr,
                 "%s:%u: %s: block: [%lu,%lu,%lu], thread: [%lu,%lu,%lu] Assertion `%s` failed.\n",
                 file, line, function, x / width, y / height, z / depth, x % width, y % height,
                 z % depth, expression);
    Turn::of(launch).record_failure(Cause::failed_assertion, "failed an assertion");
  }

  static void trap(const CpuLaunch* launch) {
    Turn::of(launch).record_failure(Cause::trapped, "trapped");
    abandon_kernel();
  }

  static std::uint32_t is_cooperative(const CpuLaunch* launch) {
    return Turn::of(launch).running_.grid != nullptr ? 1 : 0;
  }

  static void meet(const CpuLaunch* launch, std::uint32_t site) {
    Turn& turn = Turn::of(launch);
    if (image::meeting_at(site) == image::Meeting::grid_barrier) {
      turn.await_grid();
    } else if (image::meeting_at(site) == image::Meeting::barrier) {
      CheckServices::pass_barrier(launch);
    } else {
      meet_at(*turn.exchange, site, turn.running_.launch.grid.group_items());
    }
  }

  static void run_fibres(const CpuLaunch* launch, image::CpuFibre fibre, const std::byte* arguments,
                         std::byte* local, std::uint64_t first, std::uint64_t count) {
    Turn& turn = Turn::of(launch);
    image::CpuExchange& exchange = *turn.exchange;
    exchange.launch = launch;
    exchange.arguments = arguments;
    exchange.local = local;
    const auto [across, down, deep] = turn.group_count;
    try {
      for (std::uint64_t group = first; group < first + count; ++group) {
        exchange.group_id = {group % across, group / across % down, group / across / down};
        if (turn.checker_) {
          turn.checker_->start_group(exchange.group_id);
        }
        turn.run_on_fibres(fibre);
      }
      return;
    } catch (const std::exception&) {
      turn.record_failure(Cause::out_of_resources,
                          "has no memory or threads for its waiting work-items");
    }
    abandon_kernel();
  }

  static std::uint32_t space_of(const CpuLaunch* launch, const std::byte* pointer) {
    return static_cast<std::uint32_t>(Turn::of(launch).space_of(pointer));
  }

  static std::uint32_t dynamic_local_bytes(const CpuLaunch* launch) {
    return Turn::of(launch).running_.launch.dynamic_local_bytes;
  }

  static std::uint64_t grid_workspace(const CpuLaunch* launch) {
    RunningLaunch& running = Turn::of(launch).running_;
    return running.grid != nullptr ? reinterpret_cast<std::uint64_t>(&running.grid_workspace) : 0;
  }

  static constexpr image::CpuServices table{print,
                                            allocate,
                                            release,
                                            clock,
                                            pause,
                                            assert_failed,
                                            trap,
                                            is_cooperative,
                                            meet,
                                            run_fibres,
                                            weft_swap_stacks,
                                            space_of,
                                            dynamic_local_bytes,
                                            grid_workspace,
                                            CheckServices::start_checks,
                                            CheckServices::start_group,
                                            CheckServices::check_access,
                                            CheckServices::check_note};
};

Turn::Turn(RunningLaunch& running, Workspace& workspace, image::CpuExchange& exchange,
           std::span<const std::byte> arguments, std::span<const std::byte> local,
           std::span<const std::byte> frame)
    : CpuLaunch{.global_offset = running.launch.grid.offset,
                .group_count = running.launch.grid.group_count,
                .group_shape = running.launch.grid.group_shape,
                .dimensions = running.launch.grid.dimensions,
                .largest_buffer_bytes = running.launch.largest_allocation_bytes,
                .services = &Services::table,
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
