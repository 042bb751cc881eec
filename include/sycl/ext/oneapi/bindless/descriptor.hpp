// What describes a bindless image.
#pragma once

#include <sycl/images/texels.hpp>
#include <sycl/parallelism/range.hpp>
#include <sycl/runtime/exception.hpp>

namespace sycl {

enum class image_channel_order {
  a,
  r,
  rx,
  rg,
  rgx,
  ra,
  rgb,
  rgbx,
  rgba,
  argb,
  bgra,
  intensity,
  luminance,
  abgr,
  ext_oneapi_srgba,
};

enum class image_channel_type {
  snorm_int8,
  snorm_int16,
  unorm_int8,
  unorm_int16,
  signed_int8,
  signed_int16,
  signed_int32,
  unsigned_int8,
  unsigned_int16,
  unsigned_int32,
  fp16,
  fp32,
};

namespace detail {

/// The extension's earlier revisions name an order, where later ones count the channels.
inline unsigned channels_in(image_channel_order order) {
  if (order == image_channel_order::r) return 1;
  if (order == image_channel_order::rg) return 2;
  if (order == image_channel_order::rgba) return 4;
  raise(errc::feature_not_supported, "a bindless image has the channel order r, rg or rgba");
}

}  // namespace detail

namespace ext::oneapi::experimental {

using sycl::image_channel_order;
using sycl::image_channel_type;

enum class image_type { standard, mipmap, array, cubemap, gather };

struct image_descriptor {
  image_descriptor() = default;
#define __WEFT_CONSTRUCTOR(Dimensions, rows, slices)                                           \
  image_descriptor(range<Dimensions> size, unsigned channels, image_channel_type each,         \
                   image_type kind = image_type::standard, unsigned levels = 1,                \
                   unsigned layers = 1)                                                        \
      : width(size[0]),                                                                        \
        height(rows),                                                                          \
        depth(slices),                                                                         \
        num_channels(channels),                                                                \
        channel_type(each),                                                                    \
        type(kind),                                                                            \
        num_levels(levels),                                                                    \
        array_size(layers) {                                                                   \
    verify();                                                                                  \
  }                                                                                            \
  image_descriptor(range<Dimensions> size, image_channel_order order, image_channel_type each, \
                   image_type kind = image_type::standard, unsigned levels = 1,                \
                   unsigned layers = 1)                                                        \
      : image_descriptor(size, ::sycl::detail::channels_in(order), each, kind, levels, layers) {}
  __WEFT_CONSTRUCTOR(1, 0, 0)
  __WEFT_CONSTRUCTOR(2, size[1], 0)
  __WEFT_CONSTRUCTOR(3, size[1], size[2])
#undef __WEFT_CONSTRUCTOR

  void verify() const {
    using ::sycl::detail::raise;
    if (type == image_type::mipmap || num_levels != 1) {
      raise(errc::feature_not_supported, "Weft has no mipmaps");
    }
    if (num_channels != 1 && num_channels != 2 && num_channels != 4) {
      raise(errc::invalid, "an image has 1, 2 or 4 channels");
    }
    if (channel_type > image_channel_type::fp32) raise(errc::invalid, "this is no channel type");
    const bool has_layers = type == image_type::array || type == image_type::cubemap;
    if (has_layers ? depth != 0 : array_size != 1) {
      raise(errc::invalid, "only an array or a cubemap has an array_size, and neither has a depth");
    }
    if (type == image_type::cubemap && (array_size != 6 || width != height)) {
      raise(errc::invalid, "a cubemap has six square faces");
    }
  }

  size_t width = 0;
  size_t height = 0;
  size_t depth = 0;
  unsigned num_channels = 4;
  image_channel_type channel_type = image_channel_type::fp32;
  image_type type = image_type::standard;
  unsigned num_levels = 1;
  unsigned array_size = 1;
};

struct image_mem_handle {
  using raw_handle_type = void*;
  raw_handle_type raw_handle;
};

}  // namespace ext::oneapi::experimental

namespace detail {

using ImageDescriptor = ext::oneapi::experimental::image_descriptor;
using ImageMemory = ext::oneapi::experimental::image_mem_handle;

/// By image_channel_type.
inline constexpr ChannelFormat channel_formats[]{{abi::Image::snorm, 1},
                                                 {abi::Image::snorm, 2},
                                                 {abi::Image::unorm, 1},
                                                 {abi::Image::unorm, 2},
                                                 {abi::Image::signed_integer, 1},
                                                 {abi::Image::signed_integer, 2},
                                                 {abi::Image::signed_integer, 4},
                                                 {abi::Image::unsigned_integer, 1},
                                                 {abi::Image::unsigned_integer, 2},
                                                 {abi::Image::unsigned_integer, 4},
                                                 {abi::Image::real, 2},
                                                 {abi::Image::real, 4}};

/// It has no pitches and no memory yet.
inline abi::Image image_for(const ImageDescriptor& given) {
  using ext::oneapi::experimental::image_type;
  given.verify();
  const ChannelFormat channel = channel_formats[static_cast<unsigned>(given.channel_type)];
  unsigned form = given.depth != 0 ? 3 : given.height != 0 ? 2 : 1;
  if (given.type == image_type::array) form |= abi::Image::layered;
  if (given.type == image_type::cubemap) form = abi::Image::cubemap;
  return {static_cast<abi::Image::Order>(given.num_channels / 2),
          channel.kind,
          channel.bytes,
          static_cast<std::uint8_t>(form),
          0,
          {given.width, given.height != 0 ? given.height : 1,
           given.depth != 0 ? given.depth : given.array_size},
          0,
          0,
          nullptr};
}

inline abi::Image image_in(ImageMemory memory) {
  return get<abi::Image>(abi::weft_sycl_find_image, memory.raw_handle);
}

/// The memory, with the format that `given` has.
inline abi::Image image_in(ImageMemory memory, const ImageDescriptor& given) {
  abi::Image image = image_for(given);
  const abi::Image made = image_in(memory);
  if (texel_bytes(image) != texel_bytes(made) ||
      __builtin_memcmp(image.extent, made.extent, sizeof made.extent) != 0) {
    raise(errc::invalid,
          "the descriptor does not have the sizes that the memory was allocated with");
  }
  image.row_pitch = made.row_pitch;
  image.slice_pitch = made.slice_pitch;
  image.start = made.start;
  return image;
}

inline abi::Image image_at(const void* start, const ImageDescriptor& given, size_t row_pitch = 0) {
  abi::Image image = image_for(given);
  image.row_pitch = given.height != 0 ? row_pitch : 0;
  image.start = const_cast<void*>(start);
  check(abi::weft_sycl_lay_out_image(nullptr, &image));
  return image;
}

}  // namespace detail
}  // namespace sycl
