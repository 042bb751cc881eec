#include "runtime/runtime.hpp"

#include <algorithm>

#include "base/config.hpp"
#include "base/log.hpp"
#include "devices/cpu/cpu_device.hpp"
#include "runtime/node_share.hpp"

namespace weft::runtime {
namespace {

std::vector<std::unique_ptr<core::Device>> select_devices(const Config& config,
                                                          const NodeShare& share) {
  std::vector<std::unique_ptr<core::Device>> devices =
      cpu::make_cpu_devices(config, {share.local_ranks, share.ranks_on_same_cores});
  if (config.device.empty()) {
    return devices;
  }
  std::string names;
  std::erase_if(devices, [&](const auto& device) {
    names += (names.empty() ? "" : ", ") + device->name();
    return device->name() != config.device && !device->name().starts_with(config.device + ':');
  });
  if (devices.empty()) {
    tell_user(fmt::format("there is no device '{}'. The devices are: {}", config.device, names));
  }
  return devices;
}

/// Ranks are dealt the devices in turn. Programs take the first one, and CUDA promises that it is
/// the default, so each rank's list starts at its own.
std::vector<std::unique_ptr<core::Device>> find_devices(const Config& config) {
  std::vector<std::unique_ptr<core::Device>> devices = select_devices(config, node_share());
  if (!devices.empty()) {
    std::ranges::rotate(devices, devices.begin() + (node_share().local_rank % devices.size()));
  }
  return devices;
}

}  // namespace

Runtime::Runtime() : compiler_(config()), devices_(find_devices(config())) {}

Runtime& Runtime::instance() {
  // Never destroyed, since applications release objects from their own static destructors.
  static auto* const runtime = new Runtime;
  return *runtime;
}

image::Reply Runtime::fit_to(const core::Device& device, const image::Image& binary,
                             const std::string& options) const {
  if (binary.stage == image::Stage::executable) {
    if (device.can_load(binary)) {
      return {.verdict = image::Verdict::built, .image = binary};
    }
    log(LogLevel::info, "rebuilding a binary whose native code does not suit {}", device.name());
  }
  image::Request request{.inputs = {binary}, .options = options};
  device.aim(request);
  return compile(request);
}

}  // namespace weft::runtime
