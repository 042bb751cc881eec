#include "devices/cpu/launch_job.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <future>

#include "base/round_up.hpp"
#include "devices/cpu/cpu_kernel.hpp"
#include "devices/cpu/kernel_call.hpp"
#include "devices/cpu/turn.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {
namespace {

constexpr std::uint64_t aligned(std::uint64_t bytes) {
  return round_up(bytes, image::memory_alignment);
}

const CpuKernel& kernel_of(const core::Launch& launch) {
  return static_cast<const CpuKernel&>(*launch.kernel);
}

double items_of(const core::Grid& grid) {
  return static_cast<double>(grid.groups()) * static_cast<double>(grid.group_items());
}

Chunking chunking_of(const core::Launch& launch) {
  const image::NativeKernel& native = kernel_of(launch).native();
  if (native.runs_on_fibres) {
    return Chunking::single;
  }
  return native.strides_over_grid && items_of(launch.grid) <= tuning::most_items_shared_evenly
             ? Chunking::longest
             : Chunking::balanced;
}

/// Each thread's scratch memory holds the exchange, the arguments, local memory and the frame.
class LaunchJob final : public Job {
 public:
  LaunchJob(std::shared_ptr<core::Task> task, const core::Launch& launch, unsigned threads)
      : Job(std::move(task), load_of(launch), threads),
        launch_(launch),
        kernel_(kernel_of(launch)),
        running_{this->task(), launch, kernel_, [this] { return start_later_groups(); }},
        spare_threads_(static_cast<int>(threads * tuning::resident_groups_per_thread)),
        is_timed_(!launch.is_cooperative && (!is_brief() || kernel_.is_due_for_timing())),
        local_bytes_(place_local_arguments(nullptr) + aligned(launch.dynamic_local_bytes)) {}

 private:
  struct Call {
    LaunchJob& job;
    Chunk first;
    Turn turn;
    std::byte* arguments;
    std::byte* local;
    std::byte* frame;
  };

  void run_chunks(Workspace& workspace) override {
    const std::optional<Chunk> first = claim();
    if (!first) {
      return;
    }
    if (first->first == 0 && !is_brief()) {
      restore_fault_handlers();
    }
    if (launch_.is_cooperative) {
      run_all_groups_at_once(workspace);
    } else {
      take_turn(workspace, *first);
    }
  }

  void take_turn(Workspace& workspace, Chunk first) {
    const std::size_t arguments_start = sizeof(image::CpuExchange);
    const std::size_t local_start = arguments_start + aligned(launch_.arguments.size());
    const std::size_t frame_start = local_start + local_bytes_;
    const std::size_t frame_bytes = image::frame_bytes(kernel_.native(), launch_.grid.group_shape);
    std::byte* const scratch = workspace.scratch(frame_start + frame_bytes);
    Call call{*this,
              first,
              Turn(running_, workspace, *new (scratch) image::CpuExchange,
                   {scratch + arguments_start, launch_.arguments.size()},
                   {scratch + local_start, local_bytes_}, {scratch + frame_start, frame_bytes}),
              scratch + arguments_start,
              scratch + local_start,
              scratch + frame_start};
    launch_.write_arguments(call.arguments, task().device());
    place_local_arguments(call.arguments);

    const bool stays =
        own_stack_holds(kernel_.native().stack_bytes.value_or(image::kernel_stack_bytes));
    const std::span<std::byte> stack = stays ? std::span<std::byte>() : workspace.stack();
    const core::Clock::time_point start =
        is_timed_ ? core::Clock::now() : core::Clock::time_point{};
    call.turn.conclude(call_as_kernel(stack, run_groups, &call));
    if (is_timed_) {
      time_.fetch_add((core::Clock::now() - start).count(), std::memory_order_relaxed);
    }
  }

  static void run_groups(void* context) noexcept {
    const auto& [job, first, turn, arguments, local, frame] = *static_cast<const Call*>(context);
    const image::CpuEntry entry = job.kernel_.entry();
    for (std::optional<Chunk> chunk = first; chunk; chunk = job.claim()) {
      entry(&turn, arguments, local, frame, chunk->first, chunk->count);
    }
  }

  std::future<void> start_later_groups() {
    if (launch_.is_cooperative || spare_threads_-- <= 0) {
      return {};
    }
    return std::async(std::launch::async, [this] {
      Workspace own;
      run_chunks(own);
    });
  }

  /// The pool cannot promise a thread for each group, so the launch starts its own.
  void run_all_groups_at_once(Workspace& workspace) {
    const auto groups = static_cast<std::ptrdiff_t>(launch_.grid.groups());
    std::barrier grid(groups);
    running_.grid = &grid;
    const auto run = [&](Workspace& own, std::uint64_t group) {
      try {
        take_turn(own, {group, 1});
      } catch (...) {
        running_.has_failed = true;
        grid.arrive_and_drop();
        throw;
      }
      grid.arrive_and_drop();
    };
    std::vector<std::future<void>> others;
    try {
      others.reserve(groups - 1);
      for (std::ptrdiff_t group = 1; group < groups; ++group) {
        others.push_back(std::async(std::launch::async, [&run, group] {
          Workspace own;
          run(own, group);
        }));
      }
    } catch (const std::exception& error) {
      running_.has_failed = true;
      for (auto absent = groups - std::ssize(others); absent > 0; --absent) {
        grid.arrive_and_drop();
      }
      fail(Cause::out_of_resources, "cannot start a thread for each of {} groups: {}", groups,
           error.what());
    }
    run(workspace, 0);
    for (std::future<void>& other : others) {
      other.get();
    }
  }

  /// Writes their offsets to `block`, if there is one, and returns the size of all local memory.
  std::uint64_t place_local_arguments(std::byte* block) const {
    std::uint64_t offset = aligned(kernel_.native().local_bytes);
    launch_.for_each_local_argument([&](std::uint32_t place, std::uint64_t bytes) {
      if (block != nullptr) {
        std::memcpy(block + place, &offset, sizeof offset);
      }
      offset += aligned(bytes);
    });
    return offset;
  }

  void wrap_up() override {
    if (const core::Clock::duration time(time_); time.count() > 0) {
      kernel_.record_time(items_of(launch_.grid), time);
    }
    if (running_.has_printed) {
      std::fflush(stdout);
    }
  }

  const core::Launch& launch_;
  const CpuKernel& kernel_;
  RunningLaunch running_;
  std::atomic<int> spare_threads_;
  bool is_timed_;
  std::uint64_t local_bytes_;
  std::atomic<core::Clock::rep> time_ = 0;  ///< Of all threads together.
};

}  // namespace

Load load_of(const core::Launch& launch) {
  if (launch.is_cooperative) {
    return {.units = std::min<std::uint64_t>(launch.grid.groups(), 1)};
  }
  const CpuKernel& kernel = kernel_of(launch);
  return {.units = launch.grid.groups(),
          .time = kernel.expected_time(items_of(launch.grid)),
          .row_units = kernel.native().fuses_groups ? launch.grid.group_count[0] : 1,
          .chunking = chunking_of(launch)};
}

std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Launch& launch,
                              unsigned threads) {
  if (launch.most_compute_units != 0) {
    threads = std::min(threads, launch.most_compute_units);
  }
  return std::make_unique<LaunchJob>(std::move(task), launch, threads);
}

}  // namespace weft::cpu
