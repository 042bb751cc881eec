#pragma once

#include <memory>
#include <vector>

#include "base/config.hpp"
#include "core/device.hpp"
#include "devices/cpu/host_resources.hpp"

namespace weft::cpu {

/// The devices that share the cores which this process may use. The first works in the host's
/// memory, and each of the others has its own.
std::vector<std::unique_ptr<core::Device>> make_cpu_devices(const Config& config,
                                                            Neighbours neighbours = {});

}  // namespace weft::cpu
