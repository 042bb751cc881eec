#pragma once

#include <string_view>

/// Options that only a GPU heeds. Each is an attribute of the functions that were compiled with it.
/// Stored images hold these names, so a name keeps its meaning for good.
namespace weft::image::gpu_option {

/// Products may fuse with the sums of other statements too.
inline constexpr std::string_view fuse_anywhere = "weft-fuse-anywhere";
/// A division of floats may be off by 2.5 units in the last place.
inline constexpr std::string_view rough_division = "weft-rough-division";
/// The square root of a float may be off by 3.
inline constexpr std::string_view rough_roots = "weft-rough-roots";
/// CUDA's `sinf` may be `__sinf`, and so on. A rough division may be `__fdividef`.
inline constexpr std::string_view rough_math = "weft-rough-math";
/// Its value limits the registers of a thread.
inline constexpr std::string_view most_registers = "weft-most-registers";

}  // namespace weft::image::gpu_option
