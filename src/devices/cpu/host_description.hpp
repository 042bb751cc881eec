#pragma once

#include "core/device.hpp"
#include "image/cpu_target.hpp"

namespace weft::cpu {

/// Reads /proc/cpuinfo, which is slow on a large machine.
core::DeviceDescription describe_host(image::CpuTarget target);

}  // namespace weft::cpu
