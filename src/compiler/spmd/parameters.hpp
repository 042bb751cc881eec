#pragma once

#include "compiler/ir/intrinsics.hpp"

/// The parameters that every function of a work-item starts with. The kernel's own arguments follow
/// them, then its local variables, then the values that a region takes over from earlier ones.
namespace weft::spmd::parameter {

/// Where an id or a size is passed.
constexpr unsigned of(ir::Intrinsic query, unsigned dimension) {
  return (3 * static_cast<unsigned>(query)) + dimension;
}

inline constexpr unsigned global_x = of(ir::Intrinsic::global_id, 0);
inline constexpr unsigned local_x = of(ir::Intrinsic::local_id, 0);

inline constexpr unsigned dimensions = of(ir::Intrinsic::dimensions, 0);
inline constexpr unsigned launch = dimensions + 1;    ///< An image::CpuLaunch.
inline constexpr unsigned exchange = dimensions + 2;  ///< An image::CpuExchange.
inline constexpr unsigned frame = dimensions + 3;     ///< The work-item's block of the frame.
inline constexpr unsigned pitch = dimensions + 4;     ///< Work-items in a block.
inline constexpr unsigned lane = dimensions + 5;      ///< The work-item's place in its block.
inline constexpr unsigned carried = dimensions + 6;   ///< Where a region leaves uniform values.
inline constexpr unsigned first_argument = dimensions + 7;

/// These count up by one from each work-item to its neighbour in x.
inline constexpr std::array consecutive{global_x, local_x, lane};

constexpr bool is_consecutive(unsigned index) {
  return index == global_x || index == local_x || index == lane;
}

constexpr bool differs_within_group(unsigned index) {
  return index < of(ir::Intrinsic::group_id, 0) || index == frame || index == lane;
}

}  // namespace weft::spmd::parameter
