// What describes a bindless image, and the two ends of a copy.
#pragma once

#include <sycl/images/texels.hpp>
#include <sycl/parallelism/range.hpp>
#include <sycl/runtime/exception.hpp>

namespace sycl {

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

namespace ext::oneapi::experimental {

using sycl::image_channel_type;

enum class image_type { standard, mipmap, array, cubemap, gather };

struct image_descriptor {
  image_descriptor() = default;
#define __WEFT_CONSTRUCTOR(Dimensions, rows, slices)                                   \
  image_descriptor(range<Dimensions> size, unsigned channels, image_channel_type each, \
                   image_type kind = image_type::standard, unsigned levels = 1,        \
                   unsigned layers = 1)                                                \
      : width(size[0]),                                                                \
        height(rows),                                                                  \
        depth(slices),                                                                 \
        num_channels(channels),                                                        \
        channel_type(each),                                                            \
        type(kind),                                                                    \
        num_levels(levels),                                                            \
        array_size(layers) {                                                           \
    verify();                                                                          \
  }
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

struct ChannelFormat {
  abi::Image::Kind kind;
  std::uint8_t bytes;
};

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

/// Texels of the host's, with no gaps. A side of 0 counts as 1.
inline abi::Image packed_image_at(const void* start, ImageDescriptor format, range<3> size) {
  format.type = ext::oneapi::experimental::image_type::standard;
  format.array_size = 1;
  abi::Image image = image_for(format);
  for (int axis = 0; axis < 3; ++axis) image.extent[axis] = size[axis] != 0 ? size[axis] : 1;
  image.row_pitch = image.extent[0] * texel_bytes(image);
  image.slice_pitch = image.row_pitch * image.extent[1];
  image.start = const_cast<void*>(start);
  return image;
}

inline range<3> all_of(const ImageDescriptor& given) {
  const abi::Image image = image_for(given);
  return {image.extent[0], image.extent[1], image.extent[2]};
}

/// Of a copy between USM on a device and the host's memory, the first has the pitch.
inline bool is_pitched(const void* start, const void* other) {
  return abi::weft_sycl_nearness_to_device(start) >= abi::weft_sycl_nearness_to_device(other);
}

inline abi::Region part_of(const abi::Image& image, range<3> offset, range<3> size) {
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] == 0 && axis != 0) size[axis] = 1;
    if (size[axis] > image.extent[axis] || offset[axis] > image.extent[axis] - size[axis]) {
      raise(errc::invalid, "the texels to copy do not fit in their image");
    }
  }
  const size_t skipped =
      offset[2] * image.slice_pitch + offset[1] * image.row_pitch + offset[0] * texel_bytes(image);
  return {nullptr,
          reinterpret_cast<std::uintptr_t>(image.start) + skipped,
          image.row_pitch,
          image.slice_pitch,
          {size[0] * texel_bytes(image), size[1], size[2]}};
}

struct ImageCopy {
  abi::Image from;
  range<3> from_offset;
  abi::Image to;
  range<3> to_offset;
  range<3> size;
};

inline ImageCopy whole_copy(const abi::Image& from, const abi::Image& to) {
  return {from, {0, 0, 0}, to, {0, 0, 0}, {from.extent[0], from.extent[1], from.extent[2]}};
}

/// `pitch` is for whichever end is on a device.
inline ImageCopy copy_with_usm(const void* from, range<3> from_offset, void* to, range<3> to_offset,
                               const ImageDescriptor& image, size_t pitch, range<3> host_size,
                               range<3> size) {
  const auto end = [&](const void* start, const void* other) {
    return is_pitched(start, other) ? image_at(start, image, pitch)
                                    : packed_image_at(start, image, host_size);
  };
  return {end(from, to), from_offset, end(to, from), to_offset, size};
}

}  // namespace detail
}  // namespace sycl

// The forms of ext_oneapi_copy: the parameters of each, and the detail::ImageCopy that they mean.
// clang-format off
#define __WEFT_IMAGE_COPIES(FORM)                                                                  \
  FORM((const void* from, ImageMemory to, const ImageDescriptor& image),                           \
       whole_copy(image_at(from, image), image_in(to, image)))                                     \
  FORM((ImageMemory from, void* to, const ImageDescriptor& image),                                 \
       whole_copy(image_in(from, image), image_at(to, image)))                                     \
  FORM((ImageMemory from, ImageMemory to, const ImageDescriptor& image),                           \
       whole_copy(image_in(from, image), image_in(to, image)))                                     \
  FORM((const void* from, void* to, const ImageDescriptor& image, size_t pitch),                   \
       copy_with_usm(from, {0, 0, 0}, to, {0, 0, 0}, image, pitch, all_of(image), all_of(image)))  \
  FORM((const void* from, range<3> from_at, range<3> from_size, ImageMemory to, range<3> to_at,    \
        const ImageDescriptor& image, range<3> size),                                              \
       {packed_image_at(from, image, from_size), from_at, image_in(to, image), to_at, size})       \
  FORM((ImageMemory from, range<3> from_at, const ImageDescriptor& image, void* to,                \
        range<3> to_at, range<3> to_size, range<3> size),                                          \
       {image_in(from, image), from_at, packed_image_at(to, image, to_size), to_at, size})         \
  FORM((const void* from, range<3> from_at, void* to, range<3> to_at,                              \
        const ImageDescriptor& image, size_t pitch, range<3> host_size, range<3> size),            \
       copy_with_usm(from, from_at, to, to_at, image, pitch, host_size, size))                     \
  __WEFT_DEVICE_COPIES(FORM, ImageMemory, (), image_in(from, source),                              \
                       ImageMemory, (), image_in(to, target))                                      \
  __WEFT_DEVICE_COPIES(FORM, ImageMemory, (), image_in(from, source),                              \
                       void*, (, size_t to_pitch), image_at(to, target, to_pitch))                 \
  __WEFT_DEVICE_COPIES(FORM, const void*, (, size_t pitch), image_at(from, source, pitch),         \
                       ImageMemory, (), image_in(to, target))                                      \
  __WEFT_DEVICE_COPIES(FORM, const void*, (, size_t pitch), image_at(from, source, pitch),         \
                       void*, (, size_t to_pitch), image_at(to, target, to_pitch))
#define __WEFT_DEVICE_COPIES(FORM, From, from_more, from_image, To, to_more, to_image)             \
  FORM((From from, const ImageDescriptor& source __WEFT_LIST from_more, To to,                     \
        const ImageDescriptor& target __WEFT_LIST to_more),                                        \
       whole_copy(from_image, to_image))                                                           \
  FORM((From from, range<3> from_at, const ImageDescriptor& source __WEFT_LIST from_more, To to,   \
        range<3> to_at, const ImageDescriptor& target __WEFT_LIST to_more, range<3> size),         \
       {from_image, from_at, to_image, to_at, size})
#define __WEFT_LIST(...) __VA_ARGS__
// clang-format on
