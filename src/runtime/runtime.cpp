#include "runtime/runtime.hpp"

#include <algorithm>

#include "base/config.hpp"
#include "base/launcher.hpp"
#include "base/log.hpp"
#include "core/check/order/order.hpp"
#include "core/check/session.hpp"
#include "core/dump/listing.hpp"
#include "devices/cpu/cpu_device.hpp"
#include "devices/nvidia/nvidia_device.hpp"
#include "runtime/node_share.hpp"

namespace weft::runtime {
namespace {

using Devices = std::vector<std::unique_ptr<core::Device>>;

bool is_driver = false;

/// Starting NVIDIA's driver takes a while, which those who ask for the CPU are spared.
nvidia::Survey survey_gpus(const Config& config) {
  if (config.check.any()) {
    return {.remarks = {"kernels are checked only on the CPU, and WEFT_CHECK is on"}};
  }
  if (config.device.starts_with("cpu")) {
    return {.remarks = {fmt::format("WEFT_DEVICE is {}", config.device)}};
  }
  return nvidia::find_gpus();
}

void keep_selected(Devices& devices, const std::string& wanted,
                   std::span<const std::string> remarks) {
  std::string names;
  std::erase_if(devices, [&](const auto& device) {
    names += (names.empty() ? "" : ", ") + device->name();
    return device->name() != wanted && !device->name().starts_with(wanted + ':');
  });
  if (devices.empty()) {
    const bool has_reason = wanted.starts_with("nvidia") && !remarks.empty();
    tell_user(fmt::format("there is no device '{}'{}. The devices are: {}", wanted,
                          has_reason ? ": " + remarks.front() : "", names));
  }
}

/// Ranks are dealt the devices of the best kind in turn. Programs take the first one, and CUDA
/// promises that it is the default, so each rank's list starts at its own.
void deal(Devices& devices, unsigned local_rank) {
  if (!devices.empty()) {
    const auto count = std::ranges::count(devices, devices.front()->kind(), &core::Device::kind);
    std::rotate(devices.begin(), devices.begin() + (local_rank % count), devices.begin() + count);
  }
}

}  // namespace

void Runtime::act_as_driver() { is_driver = true; }

Runtime::Runtime() : compiler_(config()) {
  dump::start(find_job_place().rank);
  check::start();
  check::start_checking_order();
  nvidia::Survey gpus = is_driver ? nvidia::Survey{} : survey_gpus(config());
  devices_ = std::move(gpus.devices);
  remarks_on_gpus_ = std::move(gpus.remarks);
  const NodeShare& share = node_share();
  std::ranges::move(cpu::make_cpu_devices(config(), {share.local_ranks, share.ranks_on_same_cores}),
                    std::back_inserter(devices_));
  if (is_driver) {
    return;
  }
  if (!config().device.empty()) {
    keep_selected(devices_, config().device, remarks_on_gpus_);
  }
  deal(devices_, share.local_rank);
}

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
    log(LogLevel::info, "rebuilding a binary whose code does not suit {}", device.name());
  }
  image::Request request{.inputs = {binary}, .options = options};
  device.aim(request);
  return compile(request);
}

}  // namespace weft::runtime
