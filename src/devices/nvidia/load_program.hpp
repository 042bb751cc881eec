#pragma once

#include <span>

#include "core/kernel.hpp"
#include "devices/nvidia/gpu.hpp"

namespace weft::nvidia {

/// Has the driver finish the executable's PTX. `managed` is as for core::Device::load.
core::Program load_program(Gpu& gpu, const image::Image& executable,
                           std::span<void* const> managed);

}  // namespace weft::nvidia
