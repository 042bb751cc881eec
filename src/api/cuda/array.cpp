#include "api/cuda/array.hpp"

#include <utility>

#include "api/cuda/handle.hpp"
#include "api/cuda/stream.hpp"
#include "base/round_up.hpp"
#include "core/texture.hpp"

namespace weft::cuda {
namespace {

/// So that a surface's widest access is aligned in every row.
constexpr std::size_t row_step = 16;

void require_shape(const cudaExtent& extent, unsigned flags) {
  using namespace texture_limits;
  const auto [width, height, depth] = extent;
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  cudaExtent most{row, rows, 0};
  if ((flags & cudaArrayCubemap) != 0) {
    require(width == height && depth != 0 && (is_layered ? depth % 6 == 0 : depth == 6),
            cudaErrorInvalidValue, "a cubemap has six square faces, which {} x {} x {} is not",
            width, height, depth);
    most = {layered_side, layered_side, layers};
  } else if (is_layered) {
    require(depth != 0, cudaErrorInvalidValue, "a layered array needs a depth above 0");
    most = {layered_side, layered_side, layers};
  } else if (depth != 0) {
    require(height != 0, cudaErrorInvalidValue, "an array with a depth needs a height, or layers");
    most = {solid_side, solid_side, solid_side};
  }
  require(width != 0 && width <= most.width && height <= most.height && depth <= most.depth,
          cudaErrorInvalidValue,
          "such an array has from 1 to {} x {} x {} texels, not {} x {} x {}", most.width,
          most.height, most.depth, width, height, depth);
}

cudaArray_t make_array(const cudaChannelFormatDesc& format, const cudaExtent& extent,
                       unsigned flags) {
  Context& context = current_context();
  require_flags(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                           cudaArrayTextureGather);
  const image::TexelFormat texel = texel_format(format);
  require_shape(extent, flags);
  refuse_if_unsafe_to("allocate an array");
  const core::Device* const device = &context.device();
  image::TextureLayout layout = core::lay_out(
      texel,
      {round_up(extent.width, row_step / texel.bytes()), std::max<std::size_t>(extent.height, 1),
       std::max<std::size_t>(extent.depth, 1)},
      {&device, 1});
  layout.width = extent.width;
  auto block =
      std::make_shared<DeviceBlock>(context, context.allocate(layout.bytes()), layout.bytes());
  core::AddressTable::instance().add(block);
  if (check::is_on()) {
    check::mark_written(block->start, block->size);  // It cannot see what surfaces write.
  }
  return publish(std::make_shared<Array>(format, extent, flags, layout, std::move(block)));
}

}  // namespace

cudaPitchedPtr Array::rows_for(const cudaPos& position, const cudaExtent& part) const {
  const auto fits = [](std::size_t start, std::size_t length, std::size_t whole) {
    return start <= whole && length <= whole - start;
  };
  require(fits(position.x, part.width, layout.row_bytes()) &&
              fits(position.y, part.height, layout.height) &&
              fits(position.z, part.depth, layout.planes),
          cudaErrorInvalidValue,
          "{} bytes x {} x {} from ({}, {}, {}) do not fit in an array of {} bytes x {} x {}",
          part.width, part.height, part.depth, position.x, position.y, position.z,
          layout.row_bytes(), layout.height, layout.planes);
  return {block->start, layout.row_pitch, layout.row_bytes(), layout.plane_rows};
}

const Array& array_of(cudaArray_const_t handle) {
  return unwrap<Array>(const_cast<cudaArray_t>(handle));
}

image::TexelFormat texel_format(const cudaChannelFormatDesc& format) {
  using enum image::ChannelKind;
  using enum image::ChannelOrder;
  const auto [x, y, z, w, kind] = format;
  const bool is_real = kind == cudaChannelFormatKindFloat;
  const bool has_bits = x == 32 || x == 16 || (x == 8 && !is_real);
  const bool has_channels = (y == 0 || y == x) && (z == 0 || z == y) && w == z;
  require(
      has_bits && has_channels && static_cast<unsigned>(kind) <= cudaChannelFormatKindFloat,
      cudaErrorInvalidChannelDescriptor,
      "a texel has 1, 2 or 4 equal channels of integers, halves or floats, and not ({}, {}, {}, "
      "{}) bits of kind {}",
      x, y, z, w, static_cast<int>(kind));
  const auto integer = kind == cudaChannelFormatKindSigned ? signed_integer : unsigned_integer;
  const auto some = y != 0 ? rg : r;
  return {w != 0 ? rgba : some, is_real ? real : integer, static_cast<std::uint8_t>(x / 8)};
}

const cudaChannelFormatDesc& format_of(const cudaResourceDesc& resource) {
  switch (resource.resType) {
    case cudaResourceTypeArray:
      return array_of(resource.res.array.array).format;
    case cudaResourceTypeLinear:
      return resource.res.linear.desc;
    case cudaResourceTypePitch2D:
      return resource.res.pitch2D.desc;
    case cudaResourceTypeMipmappedArray:
      refuse(cudaErrorNotSupported, "mipmaps are not supported");
    default:
      refuse(cudaErrorInvalidValue, "{} is not a type of resource",
             static_cast<int>(resource.resType));
  }
}

cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy) {
  if (copy.srcArray == nullptr && copy.dstArray == nullptr) {
    return copy;
  }
  // With an array at either end, the width counts its texels.
  const std::size_t texel =
      array_of(copy.srcArray != nullptr ? copy.srcArray : copy.dstArray).layout.format.bytes();
  const auto to_bytes = [&](std::size_t& texels) {
    texels = std::min(texels, SIZE_MAX / texel) * texel;
  };
  to_bytes(copy.extent.width);
  const auto replace = [&](cudaArray_t& handle, cudaPos& position, cudaPitchedPtr& rows) {
    if (handle == nullptr) {
      return;
    }
    const Array& array = array_of(std::exchange(handle, nullptr));
    require(rows.ptr == nullptr, cudaErrorInvalidValue, "an end has both an array and a pointer");
    require(array.layout.format.bytes() == texel, cudaErrorInvalidValue,
            "the two arrays have texels of different sizes");
    to_bytes(position.x);
    rows = array.rows_for(position, copy.extent);
  };
  replace(copy.srcArray, copy.srcPos, copy.srcPtr);
  replace(copy.dstArray, copy.dstPos, copy.dstPtr);
  return copy;
}

void forget_arrays(const Context& context) {
  withdraw_if<Array>([&](const Array& array) { return array.block->device == &context.device(); });
}

}  // namespace weft::cuda

using namespace weft::cuda;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format,
                              cudaExtent extent, unsigned flags) {
  return boundary(__func__, [&] {
    cudaArray_t& made = out(array, "the place for the array");
    made = make_array(out(format, "the format"), extent, flags);
  });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width,
                            size_t height, unsigned flags) {
  return boundary(__func__, [&] {
    cudaArray_t& made = out(array, "the place for the array");
    made = make_array(out(format, "the format"), {width, height, 0}, flags);
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return boundary(__func__, [&] {
    current_context();
    if (array != nullptr) {
      refuse_if_unsafe_to("free an array");
      const std::shared_ptr<weft::core::Block> block = withdraw<Array>(array)->block;
      watch_free(block->start, "cudaFreeArray", [&] { release_block(block); });
    }
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags,
                             cudaArray_t handle) {
  return boundary(__func__, [&] {
    const Array& array = array_of(handle);
    write_if_asked(format, array.format);
    write_if_asked(extent, array.extent);
    write_if_asked(flags, array.flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return boundary(__func__, [&] { out(format, "the format") = array_of(array).format; });
}
