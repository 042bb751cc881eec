// The two ends of a copy of a bindless image, in each form that handlers and queues take.
#pragma once

#include <sycl/ext/oneapi/bindless/descriptor.hpp>

namespace sycl::detail {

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

}  // namespace sycl::detail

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
  FORM((From from, const ImageDescriptor& source __WEFT_SPREAD from_more, To to,                   \
        const ImageDescriptor& target __WEFT_SPREAD to_more),                                      \
       whole_copy(from_image, to_image))                                                           \
  FORM((From from, range<3> from_at, const ImageDescriptor& source __WEFT_SPREAD from_more, To to, \
        range<3> to_at, const ImageDescriptor& target __WEFT_SPREAD to_more, range<3> size),       \
       {from_image, from_at, to_image, to_at, size})
// clang-format on
