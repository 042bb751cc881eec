#pragma once

#include <gmock/gmock.h>

#include <cstring>

#include "core/commands.hpp"
#include "devices/nvidia/nvidia_device.hpp"
#include "devices/nvidia/simulated_driver.hpp"
#include "image/gpu_abi.hpp"

namespace weft::test {

/// The NVIDIA device on a simulated driver.
class SimulatedGpu : public testing::Test {
 protected:
  /// Of a kernel that does nothing, and is known by its argument.
  [[nodiscard]] core::Launch launch(std::uint64_t argument) const {
    core::Launch launch{.kernel = kernel, .arguments = core::Launch::Arguments(sizeof argument)};
    std::memcpy(launch.arguments.data(), &argument, sizeof argument);
    return launch;
  }

  std::shared_ptr<const core::Kernel> load(image::ArgumentKind kind) {
    const image::Image executable{
        .kernels = {{.name = "idle",
                     .arguments = {{.kind = kind, .size = 8}},
                     .argument_bytes = 8}},
        .gpu = {{.abi_version = image::gpu_abi_version, .kernels = {{"idle"}}}}};
    return device->load(executable, {}).kernels.at(0);
  }

  Simulation& gpu = Simulation::start();
  std::unique_ptr<core::Device> device = std::move(nvidia::find_gpus(gpu.driver).devices.at(0));
  std::shared_ptr<const core::Kernel> kernel = load(image::ArgumentKind::value);
  std::shared_ptr<core::Queue> queue = make_queue(*device);
};

}  // namespace weft::test
