#include "devices/cpu/cpu_device.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/check/session.hpp"
#include "devices/cpu/command_jobs.hpp"
#include "devices/cpu/cpu_kernel.hpp"
#include "devices/cpu/host_description.hpp"
#include "devices/cpu/host_resources.hpp"
#include "devices/cpu/load_program.hpp"
#include "devices/cpu/thread_pool.hpp"

namespace weft::cpu {
namespace {

core::DeviceLimits find_limits(const Config& config, const CgroupLimits& cgroup, unsigned cores) {
  const std::uint64_t physical = core::physical_memory_bytes();
  const std::uint64_t memory =
      std::min(physical, cgroup.memory_bytes.value_or(physical)) / config.cpu_devices;
  constexpr std::uint64_t mebibyte = mebibytes(1).bytes;
  return {.compute_units = config.cpu_threads != 0 ? config.cpu_threads : cores,
          .group_items = image::max_group_items,
          .group_sides = {image::max_group_items, image::max_group_items, image::max_group_items},
          .local_bytes = std::min(config.cpu_local_memory.bytes, memory),
          .memory_bytes = memory,
          .buffer_bytes = memory / 4 * 3 / mebibyte * mebibyte,  // The host needs some too.
          .buffer_alignment = image::memory_alignment};
}

image::Purpose purpose_of(const Config& config) {
  if (config.check.any()) {
    return image::Purpose::checking;
  }
  return config.debug ? image::Purpose::debugging : image::Purpose::speed;
}

class CpuDevice final : public core::Device {
 public:
  CpuDevice(unsigned index, const core::DeviceLimits& limits, std::shared_ptr<ThreadPool> pool)
      : Device({.name = fmt::format("cpu:{}", index),
                .kind = core::DeviceKind::cpu,
                .has_own_memory = index > 0},
               limits),
        pool_(std::move(pool)) {}

  [[nodiscard]] const core::DeviceDescription& description() const override {
    static const auto* const host = new core::DeviceDescription(describe_host(target_));
    return *host;
  }

  core::Allocation allocate(std::size_t bytes) override {
    return weft::check::is_on() ? weft::check::allocate(weft::check::Storage::scratch, bytes, "")
                                : core::allocate_on_host(bytes);
  }

  void aim(image::Request& request) const override {
    request.target = target_;
    request.purpose = purpose_;
  }

  [[nodiscard]] bool can_load(const image::Image& executable) const override {
    return executable.native && executable.native->abi_version == image::abi_stamp(purpose_) &&
           image::host_can_run(executable.native->target);
  }

  core::Program load(const image::Image& executable, std::span<void* const> managed) override {
    return load_program(executable, managed, threads(), heap_);
  }

  void reset_heap(std::uint64_t bytes) override { heap_->reset(bytes); }
  [[nodiscard]] bool heap_is_in_use() const override { return heap_->is_in_use(); }

  [[nodiscard]] bool admit(const core::Command& command) const override {
    if (const auto* sequence = std::get_if<core::Sequence>(&command)) {
      bool is_brief = true;
      for (const auto& step : sequence->steps->list) {
        is_brief &= admit(*step.command);
      }
      return is_brief;
    }
    if (const auto* launch = std::get_if<core::Launch>(&command)) {
      check_private_memory(*launch);
    }
    return load_of_work(command).is_brief();
  }

  void submit(std::shared_ptr<core::Task> task, core::Urgency urgency) override {
    post_jobs(std::move(task), *pool_, urgency);
  }

  void flush() override { pool_->flush(); }

  void help(const core::Task& awaited) override { pool_->help(awaited); }

 private:
  [[nodiscard]] unsigned threads() const { return limits().compute_units; }

  void check_private_memory(const core::Launch& launch) const {
    const auto& kernel = static_cast<const CpuKernel&>(*launch.kernel);
    if (kernel.native().frame_bytes_per_item + kernel.native().frame_bytes_per_group == 0) {
      return;
    }
    const std::uint64_t limit = limits().memory_bytes;
    if (kernel.native().frame_bytes_per_item > limit ||
        image::frame_bytes(kernel.native(), launch.grid.group_shape) > limit) {
      fail(Cause::out_of_resources,
           "cannot launch '{}' on {}: a work-group of {} needs {} of private memory for each "
           "work-item, and the device has {} in all. Use smaller groups or smaller private arrays",
           kernel.signature().name, name(), launch.grid.group_items(),
           to_string(Size{kernel.native().frame_bytes_per_item}), to_string(Size{limit}));
    }
  }

  image::CpuTarget target_ = image::host_cpu_target();
  image::Purpose purpose_ = purpose_of(config());
  std::shared_ptr<ThreadPool> pool_;
  std::shared_ptr<KernelHeap> heap_ = std::make_shared<KernelHeap>();
};

}  // namespace

std::vector<std::unique_ptr<core::Device>> make_cpu_devices(const Config& config,
                                                            Neighbours neighbours) {
  const CpuSet cpus = CpuSet::allowed();
  const CgroupLimits cgroup = read_cgroup_limits();
  const unsigned cores = share_of_cores(cpus.size(), cgroup.cores, neighbours);
  const core::DeviceLimits limits = find_limits(config, cgroup, std::max(cores, 1U));
  // With one pool, a device that works alone has all the cores, and several never overfill them.
  const auto pool = std::make_shared<ThreadPool>(limits.compute_units, cpus, cores == 0);
  std::vector<std::unique_ptr<core::Device>> devices(config.cpu_devices);
  for (unsigned index = 0; index < devices.size(); ++index) {
    devices[index] = std::make_unique<CpuDevice>(index, limits, pool);
  }
  return devices;
}

}  // namespace weft::cpu
