#pragma once

#include <cstdint>

#include "image/cpu_target.hpp"

namespace weft::spmd {

/// What the vectoriser knows of a target's vector unit.
struct Machine {
  unsigned vector_bytes = 16;
  unsigned registers = 16;
  /// Any instruction can take a mask for free, and gathers and scatters exist and beat scalar code.
  bool is_predicated = false;
  /// Masked loads and stores exist for elements of 4 and 8 bytes.
  bool masks_words = false;

  [[nodiscard]] bool can_mask(std::uint64_t element_bytes) const {
    return is_predicated || (masks_words && element_bytes >= 4);
  }
};

constexpr Machine machine_for(image::CpuTarget target) {
  using enum image::CpuTarget;
  return {.vector_bytes = image::vector_bytes(target),
          .registers = target == avx512 || is_arm(target) ? 32U : 16U,
          .is_predicated = target == avx512 || target == sve256 || target == sve512,
          .masks_words = target == avx2};
}

}  // namespace weft::spmd
