#pragma once

#include <cstdint>

namespace weft::image {

/// The NVIDIA architecture that PTX is written for. Later ones run it too, unless it is specific.
struct GpuTarget {
  static constexpr std::uint32_t oldest = 70;
  static constexpr std::uint32_t newest = 90;

  std::uint32_t capability = oldest;  ///< 75 for sm_75.
  bool is_specific = false;           ///< As sm_90a is.

  [[nodiscard]] bool runs_on(std::uint32_t device_capability) const {
    return is_specific ? capability == device_capability : capability <= device_capability;
  }
};

}  // namespace weft::image
