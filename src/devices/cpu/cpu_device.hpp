#pragma once

#include <memory>
#include <vector>

#include "base/config.hpp"
#include "core/device.hpp"

namespace weft::cpu {

/// The devices that share the cores which this process may use. The first works in the host's
/// memory, and each of the others has its own.
std::vector<std::unique_ptr<core::Device>> make_cpu_devices(const Config& config);

}  // namespace weft::cpu
