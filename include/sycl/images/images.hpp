// The images of SYCL 2020. Each is a buffer of bytes and a way to see them.
#pragma once

#include <sycl/images/accessors.hpp>
#include <sycl/memory/buffer.hpp>
#include <sycl/runtime/context.hpp>

namespace sycl {

using image_allocator = std::allocator<std::byte>;

enum class image_format {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};

namespace property::image {
using buffer::context_bound;
using buffer::use_host_ptr;
using buffer::use_mutex;
}  // namespace property::image

namespace detail {

template <int Dimensions, class AllocatorT>
inline constexpr Owner owner_kind<sampled_image<Dimensions, AllocatorT>> = Owner::buffer;
template <int Dimensions, class AllocatorT>
inline constexpr Owner owner_kind<unsampled_image<Dimensions, AllocatorT>> = Owner::buffer;

/// By image_format.
inline constexpr ChannelFormat channels_of_formats[]{{abi::Image::unorm, 1},
                                                     {abi::Image::unorm, 2},
                                                     {abi::Image::signed_integer, 1},
                                                     {abi::Image::signed_integer, 2},
                                                     {abi::Image::signed_integer, 4},
                                                     {abi::Image::unsigned_integer, 1},
                                                     {abi::Image::unsigned_integer, 2},
                                                     {abi::Image::unsigned_integer, 4},
                                                     {abi::Image::real, 2},
                                                     {abi::Image::real, 4},
                                                     {abi::Image::unorm, 1}};

template <class Self, int Dimensions, class AllocatorT>
class Image : public WithProperties<Self> {
 protected:
  struct NoPitch {
    explicit NoPitch() = default;
  };
  using Pitch = std::conditional_t<Dimensions == 1, NoPitch, range<Dimensions == 3 ? 2 : 1>>;

 public:
  range<Dimensions> get_range() const { return range_; }
  template <int D = Dimensions, class = std::enable_if_t<(D > 1)>>
  Pitch get_pitch() const {
    if constexpr (D == 2) return {layout_.row_pitch};
    if constexpr (D == 3) return {layout_.row_pitch, layout_.slice_pitch};
  }
  size_t size() const noexcept { return range_.size(); }
  size_t byte_size() const noexcept { return bytes_.size(); }
  AllocatorT get_allocator() const { return bytes_.get_allocator(); }

  friend bool operator==(const Self& left, const Self& right) {
    return left.bytes_ == right.bytes_;
  }
  friend bool operator!=(const Self& left, const Self& right) { return !(left == right); }

 protected:
  friend Inside;

  template <class Contents>
  Image(const Contents& contents, image_format format, unsigned sampler,
        const range<Dimensions>& size, const Pitch* pitch, const AllocatorT& allocator,
        const property_list& properties)
      : range_(size),
        layout_(lay_out(format, sampler, size, pitch)),
        bytes_(contents, range<1>(layout_.slice_pitch * layout_.extent[2]), allocator, properties) {
  }

  abi::Object* object() const { return object_of(bytes_); }
  const abi::Image& window() const { return layout_; }

  range<Dimensions> range_;
  abi::Image layout_;
  buffer<std::byte, 1, AllocatorT> bytes_;

 private:
  static abi::Image lay_out(image_format format, unsigned sampler, const range<Dimensions>& size,
                            [[maybe_unused]] const Pitch* pitch) {
    if (format > image_format::b8g8r8a8_unorm) raise(errc::invalid, "this is not an image_format");
    const ChannelFormat channel = channels_of_formats[static_cast<unsigned>(format)];
    const auto order = format == image_format::b8g8r8a8_unorm ? abi::Image::bgra : abi::Image::rgba;
    abi::Image image{order, channel.kind, channel.bytes, Dimensions, sampler, {1, 1, 1}, 0,
                     0,     nullptr};
    // Unlike a buffer's, an image's first dimension is the one that varies fastest.
    for (int axis = 0; axis < Dimensions; ++axis) image.extent[axis] = size[axis];
    if constexpr (Dimensions > 1) image.row_pitch = pitch ? (*pitch)[0] : 0;
    if constexpr (Dimensions > 2) image.slice_pitch = pitch ? (*pitch)[1] : 0;
    check(abi::weft_sycl_lay_out_image(nullptr, &image));
    return image;
  }
};

}  // namespace detail

// After its range, a constructor may take a pitch and an allocator.
#define __WEFT_CONSTRUCTORS(name, parameters, ...)                                                \
  __WEFT_CONSTRUCTOR(name, parameters, (), nullptr, AllocatorT(), __VA_ARGS__)                    \
  __WEFT_CONSTRUCTOR(name, parameters, (AllocatorT allocator, ), nullptr, allocator, __VA_ARGS__) \
  __WEFT_CONSTRUCTOR(name, parameters, (const Pitch& pitch, ), &pitch, AllocatorT(), __VA_ARGS__) \
  __WEFT_CONSTRUCTOR(name, parameters, (const Pitch& pitch, AllocatorT allocator, ), &pitch,      \
                     allocator, __VA_ARGS__)
#define __WEFT_CONSTRUCTOR(name, first, last, pitch, allocator, ...) \
  name(__WEFT_SPREAD first, const range<Dimensions>& size,           \
       __WEFT_SPREAD last const property_list& properties = {})      \
      : name::Image(__VA_ARGS__, size, pitch, allocator, properties) {}

template <int Dimensions = 1, class AllocatorT = image_allocator>
class unsampled_image
    : public detail::Image<unsampled_image<Dimensions, AllocatorT>, Dimensions, AllocatorT> {
  using Pitch = typename unsampled_image::Image::Pitch;
  template <class DataT>
  static constexpr access_mode usual_mode =
      std::is_const_v<DataT> ? access_mode::read : access_mode::read_write;

 public:
  __WEFT_CONSTRUCTORS(unsampled_image, (image_format format), static_cast<std::byte*>(nullptr),
                      format, 0)
  __WEFT_CONSTRUCTORS(unsampled_image, (void* data, image_format format),
                      static_cast<std::byte*>(data), format, 0)
  __WEFT_CONSTRUCTORS(unsampled_image, (std::shared_ptr<void> & data, image_format format),
                      std::static_pointer_cast<std::byte>(data), format, 0)

  template <class DataT, access_mode Mode = usual_mode<DataT>,
            image_target Target = image_target::device>
  unsampled_image_accessor<DataT, Dimensions, Mode, Target> get_access(
      handler& group, const property_list& properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT, access_mode Mode = usual_mode<DataT>>
  host_unsampled_image_accessor<DataT, Dimensions, Mode> get_host_access(
      const property_list& properties = {}) {
    return {*this, properties};
  }

  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_pointer_v<Destination>) {
      this->bytes_.set_final_data(static_cast<void*>(destination));
    } else {
      this->bytes_.set_final_data(destination);
    }
  }
  void set_write_back(bool writes_back = true) { this->bytes_.set_write_back(writes_back); }
};

template <int Dimensions = 1, class AllocatorT = image_allocator>
class sampled_image
    : public detail::Image<sampled_image<Dimensions, AllocatorT>, Dimensions, AllocatorT> {
  using Pitch = typename sampled_image::Image::Pitch;

 public:
  __WEFT_CONSTRUCTORS(sampled_image, (const void* data, image_format format, image_sampler sampler),
                      static_cast<const std::byte*>(data), format, bits_of(sampler))
  // Nothing writes to a sampled image, so nothing is written back.
  __WEFT_CONSTRUCTORS(sampled_image,
                      (std::shared_ptr<const void> & data, image_format format,
                       image_sampler sampler),
                      std::static_pointer_cast<std::byte>(std::const_pointer_cast<void>(data)),
                      format, bits_of(sampler))

  template <class DataT, image_target Target = image_target::device>
  sampled_image_accessor<DataT, Dimensions, Target> get_access(
      handler& group, const property_list& properties = {}) {
    return {*this, group, properties};
  }
  template <class DataT>
  host_sampled_image_accessor<DataT, Dimensions> get_host_access(
      const property_list& properties = {}) {
    return {*this, properties};
  }

 private:
  static unsigned bits_of(const image_sampler& sampler) {
    return detail::sampler_bits(sampler, 0) | detail::sampler_bits(sampler, 1) |
           detail::sampler_bits(sampler, 2);
  }
};

#undef __WEFT_CONSTRUCTOR
#undef __WEFT_CONSTRUCTORS

}  // namespace sycl

template <int Dimensions, class AllocatorT>
struct std::hash<sycl::unsampled_image<Dimensions, AllocatorT>>
    : sycl::detail::HashByObject<sycl::unsampled_image<Dimensions, AllocatorT>> {};
template <int Dimensions, class AllocatorT>
struct std::hash<sycl::sampled_image<Dimensions, AllocatorT>>
    : sycl::detail::HashByObject<sycl::sampled_image<Dimensions, AllocatorT>> {};
