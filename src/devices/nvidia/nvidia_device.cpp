#include "devices/nvidia/nvidia_device.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "devices/nvidia/driver_access.hpp"
#include "devices/nvidia/gpu_kernel.hpp"
#include "devices/nvidia/gpu_memory.hpp"
#include "devices/nvidia/load_program.hpp"
#include "devices/nvidia/progress.hpp"
#include "devices/nvidia/textures.hpp"
#include "image/gpu_names.hpp"

namespace weft::nvidia {
namespace {

using enum DeviceAttribute;

std::string model_of(const Gpu& gpu) {
  std::array<char, 256> name{};
  gpu.driver().cuDeviceGetName(name.data(), name.size() - 1, gpu.device());
  return name.data();
}

core::DeviceLimits limits_of(const Gpu& gpu) {
  constexpr std::uint32_t widest_type_bytes = 128;
  std::size_t memory = 0;
  gpu.driver().cuDeviceTotalMem(&memory, gpu.device());
  return {.compute_units = gpu.attribute(multiprocessors),
          .group_items = gpu.attribute(block_threads),
          .group_sides = {gpu.attribute(block_x), gpu.attribute(block_y), gpu.attribute(block_z)},
          .local_bytes = gpu.attribute(block_shared_bytes),
          .memory_bytes = memory,
          .buffer_bytes = memory / 4 * 3,  // The driver and other processes need some too.
          .buffer_alignment = widest_type_bytes,
          .texture_alignment = gpu.attribute(texture_alignment),
          .texture_row_alignment = gpu.attribute(texture_row_alignment)};
}

class NvidiaDevice final : public core::Device {
 public:
  explicit NvidiaDevice(std::unique_ptr<Gpu> gpu)
      : Device({.name = gpu->name(), .kind = core::DeviceKind::gpu, .has_own_memory = true},
               limits_of(*gpu)),
        gpu_(std::move(gpu)) {}

  [[nodiscard]] const core::DeviceDescription& description() const override { return description_; }
  core::Accelerator* accelerator() override { return &memory_; }
  core::NativeAccess* native_access() override { return &access_; }
  core::Allocation allocate(std::size_t bytes) override { return memory_.allocate(bytes); }
  core::Allocation make_texture(const image::TextureRecord& record) override {
    return nvidia::make_texture(*gpu_, memory_, record);
  }

  void aim(image::Request& request) const override { request.gpu = target_; }

  [[nodiscard]] bool can_load(const image::Image& executable) const override {
    return executable.gpu && executable.gpu->abi_version == image::gpu_abi_version &&
           executable.gpu->target.runs_on(memory_.properties().capability);
  }

  core::Program load(const image::Image& executable, std::span<void* const> managed) override {
    return load_program(*gpu_, executable, managed);
  }

  void reset_heap(std::uint64_t bytes) override { memory_.set_heap_bytes(bytes); }

  /// Everything counts as brief, since nothing is ever held back for a flush.
  [[nodiscard]] bool admit(const core::Command& command) const override {
    if (const auto* launch = std::get_if<core::Launch>(&command)) {
      static_cast<const GpuKernel&>(*launch->kernel).admit(*launch);
    } else if (const auto* sequence = std::get_if<core::Sequence>(&command)) {
      return std::ranges::all_of(sequence->steps->list,
                                 [&](const auto& step) { return admit(*step.command); });
    }
    return true;
  }

  core::Pipeline* pipeline_for(const core::Command& command) override {
    const bool fits = core::is_only_order(command) ||
                      (core::needs_device(command) && !may_block(*gpu_, command, place()));
    return fits ? &progress_ : nullptr;
  }

  void submit(std::shared_ptr<core::Task> task, core::Urgency urgency) override {
    progress_.submit(std::move(task), urgency);
  }
  void flush() override { progress_.flush(); }
  void help(const core::Task& awaited) override { progress_.help(awaited); }

 private:
  std::unique_ptr<Gpu> gpu_;
  image::GpuTarget target_{std::min(gpu_->capability(), image::GpuTarget::newest)};
  core::DeviceDescription description_{.model = model_of(*gpu_),
                                       .vendor = "NVIDIA",
                                       .vendor_id = 0x10de,
                                       .architecture = image::name_of(target_),
                                       .group_multiple = warp_items,
                                       .clock_megahertz = gpu_->attribute(clock_kilohertz) / 1000,
                                       .cache_bytes = gpu_->attribute(cache_bytes),
                                       .cache_line_bytes = 128};
  GpuMemory memory_{*gpu_};
  DriverAccess access_{*gpu_, *this};
  Progress progress_{*gpu_, *this};
};

}  // namespace

Survey find_gpus(const char* driver_library) try {
  return find_gpus(Driver::load(driver_library));
} catch (const Error& error) {
  return {.remarks = {error.what()}};
}

Survey find_gpus(const Driver& driver) {
  Survey survey;
  int count = 0;
  driver.cuDeviceGetCount(&count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    auto gpu = std::make_unique<Gpu>(driver, ordinal);
    if (const std::uint32_t capability = gpu->capability(); capability < image::GpuTarget::oldest) {
      survey.remarks.push_back(fmt::format("{} ({}) is sm_{}, and Weft needs sm_{} or later",
                                           gpu->name(), model_of(*gpu), capability,
                                           image::GpuTarget::oldest));
    } else {
      survey.devices.push_back(std::make_unique<NvidiaDevice>(std::move(gpu)));
    }
  }
  if (count == 0) {
    survey.remarks.emplace_back("NVIDIA's driver finds no GPU");
  }
  return survey;
}

}  // namespace weft::nvidia
