#pragma once

#include "api/sycl/object.hpp"
#include "core/device.hpp"
#include "image/texture.hpp"

namespace weft::sycl {

namespace image_limits {
inline constexpr std::size_t row = std::size_t{1} << 27;  ///< Of an image with one dimension.
inline constexpr std::size_t side = 65536;
inline constexpr std::size_t solid_side = 16384;
inline constexpr std::size_t layers = 2048;
inline constexpr std::size_t pitch = std::size_t{1} << 31;
}  // namespace image_limits

/// Checks the pitches, or chooses those that are 0 to suit `device`, which may be null.
void lay_out(abi::Image& image, const core::Device* device);
/// For an image that has been laid out.
image::TextureRecord record_of(const abi::Image& image);

}  // namespace weft::sycl
