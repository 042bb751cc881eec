#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "image/gpu_target.hpp"

namespace weft::image {

/// The compute capabilities that PTX can be written for.
inline constexpr auto gpu_capabilities =
    std::to_array<std::uint32_t>({GpuTarget::oldest, 72, 75, 80, 86, 87, 89, GpuTarget::newest});

/// As in "sm_75" and "sm_90a".
std::string name_of(GpuTarget target);

/// Fails with Cause::invalid_value and the list of names.
GpuTarget parse_gpu_target(std::string_view name);

/// The latest target whose PTX runs on `wanted`. Fails with Cause::unsupported if there is none.
GpuTarget nearest_gpu_target(GpuTarget wanted);

}  // namespace weft::image
