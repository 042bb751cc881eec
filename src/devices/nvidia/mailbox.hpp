#pragma once

#include <cstdio>

#include "image/gpu_abi.hpp"

namespace weft::nvidia {

/// Formats and removes the letters that kernels have finished writing. Returns whether any told of
/// a failed assertion. Kernels may be running, but only one thread may read a ring at a time.
bool deliver_letters(image::GpuRing& ring, std::FILE* output, std::FILE* errors);

}  // namespace weft::nvidia
