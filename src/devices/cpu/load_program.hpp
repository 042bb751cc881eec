#pragma once

#include <span>

#include "core/kernel.hpp"

namespace weft::cpu {

/// As Device::load, for a device with so many threads. Each call makes new device variables.
core::Program load_program(const image::Image& executable, std::span<void* const> managed,
                           unsigned threads);

}  // namespace weft::cpu
