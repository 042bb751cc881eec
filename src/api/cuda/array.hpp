#pragma once

#include <memory>

#include "api/cuda/memory.hpp"
#include "image/texture.hpp"

namespace weft::cuda {

/// In texels, for arrays and textures on any device.
namespace texture_limits {
inline constexpr int row = 131072;
inline constexpr int rows = 65536;
inline constexpr int solid_side = 16384;
inline constexpr int layered_side = 32768;
inline constexpr int layers = 2048;
inline constexpr int linear_texels = 1 << 28;
}  // namespace texture_limits

/// Device memory in rows and planes.
struct Array {
  using Handle = cudaArray_t;
  static constexpr cudaError_t invalid = cudaErrorInvalidResourceHandle;
  static constexpr const char* noun = "array";

  /// Its rows, for a copy of `part` at `position`. Both give x in bytes, and must fit.
  [[nodiscard]] cudaPitchedPtr rows_for(const cudaPos& position, const cudaExtent& part) const;

  cudaChannelFormatDesc format;
  cudaExtent extent;  ///< As it was asked for, with 0 for what it lacks.
  unsigned flags;
  image::TextureLayout layout;
  std::shared_ptr<core::Block> block;
};

const Array& array_of(cudaArray_const_t handle);

/// Refuses a format that no texture has. Integers are not normalised.
image::TexelFormat texel_format(const cudaChannelFormatDesc& format);
/// Refuses a type of resource that Weft lacks.
const cudaChannelFormatDesc& format_of(const cudaResourceDesc& resource);

/// The same copy, with the rows of its arrays in their place.
cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy);

/// Ends the arrays, textures and surfaces of a device that is being reset.
void forget_arrays(const Context& context);
void forget_textures(const Context& context);

}  // namespace weft::cuda
