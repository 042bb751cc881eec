#pragma once

#include <cstddef>
#include <vector>

#include "api/opencl/cl.hpp"
#include "image/texture.hpp"

namespace weft::opencl {

/// Every one serves every type of image and every access.
std::vector<cl_image_format> supported_formats();

/// Refuses a format that is no valid one, or that Weft lacks.
image::TexelFormat texel_format_of(const cl_image_format* format);

/// The texel that a kernel would write for `colour`, which is four floats or four integers.
std::vector<std::byte> encode_texel(image::TexelFormat format, const void* colour);

}  // namespace weft::opencl
