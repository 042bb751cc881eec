#include "devices/cpu/launch_job.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "devices/cpu/cpu_kernel.hpp"
#include "devices/cpu/kernel_call.hpp"
#include "image/cpu_abi.hpp"
#include "image/print.hpp"

namespace weft::cpu {
namespace {

constexpr std::uint64_t aligned(std::uint64_t bytes) {
  return (bytes + image::memory_alignment - 1) & ~(image::memory_alignment - 1);
}

const CpuKernel& kernel_of(const core::Launch& launch) {
  return static_cast<const CpuKernel&>(*launch.kernel);
}

double items_of(const core::Grid& grid) {
  return static_cast<double>(grid.groups()) * static_cast<double>(grid.group_items());
}

/// Each thread's scratch memory holds the arguments, then local memory, then the frame.
class LaunchJob final : public Job {
 public:
  LaunchJob(std::shared_ptr<core::Task> task, const core::Launch& launch, unsigned threads)
      : Job(std::move(task), load_of(launch), threads),
        launch_(launch),
        kernel_(kernel_of(launch)),
        is_timed_(!is_brief() || kernel_.is_due_for_timing()),
        shared_{.global_offset = launch.grid.offset,
                .group_count = launch.grid.group_count,
                .group_shape = launch.grid.group_shape,
                .dimensions = launch.grid.dimensions,
                .print = print,
                .print_sink = this} {
    for (const core::Launch::Binding& binding : launch.bindings) {
      shared_.largest_buffer_bytes =
          std::max<std::uint64_t>(shared_.largest_buffer_bytes, binding.buffer->size());
    }
    local_bytes_ = place_local_arguments(nullptr);
  }

 private:
  struct Turn {
    LaunchJob& job;
    Chunk first;
    std::byte* arguments;
    std::byte* local;
    std::byte* frame;
  };

  void run_chunks(Workspace& workspace) override {
    const std::optional<Chunk> first = claim();
    if (!first) {
      return;
    }
    const std::size_t local_start = aligned(launch_.arguments.size());
    const std::size_t frame_start = local_start + local_bytes_;
    std::byte* const scratch =
        workspace.scratch(frame_start + image::frame_bytes(kernel_.native(), shared_.group_shape));
    write_arguments(scratch);

    Turn turn{*this, *first, scratch, scratch + local_start, scratch + frame_start};
    const bool stays =
        own_stack_holds(kernel_.native().stack_bytes.value_or(image::kernel_stack_bytes));
    const std::span<std::byte> stack = stays ? std::span<std::byte>() : workspace.stack();
    const core::Clock::time_point start =
        is_timed_ ? core::Clock::now() : core::Clock::time_point{};
    call_as_kernel(stack, run_groups, &turn);
    if (is_timed_) {
      time_.fetch_add((core::Clock::now() - start).count(), std::memory_order_relaxed);
    }
  }

  static void run_groups(void* context) noexcept {
    const auto& [job, first, arguments, local, frame] = *static_cast<const Turn*>(context);
    const image::CpuEntry entry = job.kernel_.entry();
    for (std::optional<Chunk> chunk = first; chunk; chunk = job.claim()) {
      entry(&job.shared_, arguments, local, frame, chunk->first, chunk->count);
    }
  }

  void write_arguments(std::byte* block) const {
    std::ranges::copy(launch_.arguments, block);
    for (const core::Launch::Binding& binding : launch_.bindings) {
      const std::byte* const address = binding.buffer->address_in(task().place());
      std::memcpy(block + binding.offset, &address, sizeof address);
    }
    place_local_arguments(block);
  }

  /// Writes their offsets to `block`, if there is one, and returns the size of all local memory.
  std::uint64_t place_local_arguments(std::byte* block) const {
    std::uint64_t offset = aligned(kernel_.native().local_bytes);
    for (const image::Argument& argument : kernel_.signature().arguments) {
      if (argument.kind != image::ArgumentKind::local_pointer) {
        continue;
      }
      std::uint64_t size = 0;
      std::memcpy(&size, &launch_.arguments[argument.offset], sizeof size);
      if (block != nullptr) {
        std::memcpy(block + argument.offset, &offset, sizeof offset);
      }
      offset += aligned(size);
    }
    return offset;
  }

  /// Goes through the application's own stdout, so it keeps its order with the host's output.
  static int print(void* job, const char* format, const std::byte* arguments,
                   std::uint32_t argument_bytes) {
    static_cast<LaunchJob*>(job)->has_printed_.store(true, std::memory_order_relaxed);
    try {
      const std::string text = image::format_print(format, {arguments, argument_bytes});
      return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() ? 0 : -1;
    } catch (const std::exception&) {
      return -1;
    }
  }

  void wrap_up() override {
    if (const core::Clock::duration time(time_); time.count() > 0) {
      kernel_.record_time(items_of(launch_.grid), time);
    }
    if (has_printed_) {
      std::fflush(stdout);
    }
  }

  const core::Launch& launch_;
  const CpuKernel& kernel_;
  bool is_timed_;
  image::CpuLaunch shared_;
  std::uint64_t local_bytes_ = 0;
  std::atomic<core::Clock::rep> time_ = 0;  ///< Of all threads together.
  std::atomic<bool> has_printed_ = false;
};

}  // namespace

Load load_of(const core::Launch& launch) {
  const CpuKernel& kernel = kernel_of(launch);
  return {.units = launch.grid.groups(),
          .time = kernel.expected_time(items_of(launch.grid)),
          .row_units = kernel.native().fuses_groups ? launch.grid.group_count[0] : 1};
}

std::unique_ptr<Job> make_job(std::shared_ptr<core::Task> task, const core::Launch& launch,
                              unsigned threads) {
  return std::make_unique<LaunchJob>(std::move(task), launch, threads);
}

}  // namespace weft::cpu
