#pragma once

#include <cstdint>

#include "image/cpu_target.hpp"

/// Work on one word for each lane of a warp, in the instructions of one target.
namespace weft::cpu {

/// A bit for each lane of a warp.
using Lanes = std::uint32_t;

struct WarpWords {
  Lanes (*lanes_with)(const std::uint32_t* words, std::uint32_t wanted);
  /// Gives each lane the value of the lane that it names, modulo 32.
  void (*permute)(const std::uint32_t* values, const std::uint32_t* sources,
                  std::uint32_t* results);

  static const WarpWords& for_target(image::CpuTarget target);
};

}  // namespace weft::cpu
