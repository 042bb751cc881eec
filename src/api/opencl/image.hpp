#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "api/opencl/cl.hpp"
#include "core/texture.hpp"

namespace weft::opencl {

/// What each type of image has. The limits are the same on all devices.
struct ImageType {
  static constexpr std::size_t longest_side = 32768;
  static constexpr std::size_t longest_solid_side = 16384;
  static constexpr std::size_t most_layers = 2048;
  static constexpr std::size_t longest_buffer = std::size_t{1} << 27;

  cl_mem_object_type code;
  std::string_view name;  ///< In OpenCL C.
  int dimensions;
  bool is_array;

  /// Null for any other code.
  static const ImageType* find(cl_mem_object_type code);

  [[nodiscard]] bool has_planes() const { return is_array || dimensions == 3; }
  /// From the API's coordinates to a texture's, in which a layer is always a plane.
  [[nodiscard]] core::Extent to_texture(const std::size_t* coordinates) const {
    const bool has_rows = dimensions > 1 || !is_array;
    return {coordinates[0], coordinates[has_rows ? 1 : 2], coordinates[has_rows ? 2 : 1]};
  }
};

/// The part of a memory object that makes it an image.
struct Image {
  const ImageType* type;
  cl_image_format format;
  std::shared_ptr<core::Texture> texture;

  [[nodiscard]] const image::TextureLayout& layout() const { return texture->layout(); }
};

}  // namespace weft::opencl
