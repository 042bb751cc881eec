#pragma once

#include "core/kernel.hpp"
#include "image/image.hpp"

namespace weft::cpu {

/// The shape for a launch that names none. Its sides divide those of `items`. It has rows that fill
/// the kernel's vectors, and is small enough to leave several groups for each of `threads`.
image::GroupShape default_group_shape(const image::NativeKernel& kernel, const core::Extent& items,
                                      unsigned threads);

}  // namespace weft::cpu
