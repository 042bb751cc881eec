// What a kernel's code can ask of the turn that runs it.

#include <cstdio>
#include <thread>

#include "devices/cpu/check/services.hpp"
#include "devices/cpu/kernel_call.hpp"
#include "devices/cpu/stack_switch.hpp"
#include "devices/cpu/turn.hpp"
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
    try {
      for (std::uint64_t group = first; group < first + count; ++group) {
        exchange.group_id = turn.running_.launch.grid.group_at(group);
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
};

constinit const image::CpuServices Turn::service_table{
    .print = Services::print,
    .allocate = Services::allocate,
    .release = Services::release,
    .clock = Services::clock,
    .pause = Services::pause,
    .assert_failed = Services::assert_failed,
    .trap = Services::trap,
    .is_cooperative = Services::is_cooperative,
    .meet = Services::meet,
    .run_fibres = Services::run_fibres,
    .suspend = weft_swap_stacks,
    .space_of = Services::space_of,
    .dynamic_local_bytes = Services::dynamic_local_bytes,
    .grid_workspace = Services::grid_workspace,
    .start_checks = CheckServices::start_checks,
    .start_group = CheckServices::start_group,
    .check_access = CheckServices::check_access,
    .check_note = CheckServices::check_note,
};

}  // namespace weft::cpu
