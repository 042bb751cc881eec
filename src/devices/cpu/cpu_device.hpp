#pragma once

#include <memory>

#include "base/config.hpp"
#include "core/device.hpp"

namespace weft::cpu {

/// The cores that this process may use, as one device that works in the host's memory.
std::unique_ptr<core::Device> make_cpu_device(const Config& config);

}  // namespace weft::cpu
