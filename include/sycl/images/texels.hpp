// What both kinds of image share: samplers, coordinates, and the types that stand for a texel.
#pragma once

#include <sycl/detail/intrinsics.hpp>
#include <sycl/types/types.hpp>

namespace sycl {

enum class addressing_mode { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode { nearest, linear };
enum class coordinate_normalization_mode { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

namespace detail {

/// The bits of `sampler`, with its addressing along only one axis.
constexpr unsigned sampler_bits(const image_sampler& sampler, int axis) {
  using abi::Image;
  const bool is_normalised = sampler.coordinate == coordinate_normalization_mode::normalized;
  unsigned addressing = sampler.addressing == addressing_mode::clamp ? Image::border : Image::edge;
  if (is_normalised && sampler.addressing <= addressing_mode::repeat) {
    addressing = sampler.addressing == addressing_mode::repeat ? Image::repeat : Image::mirror;
  }
  return unsigned{is_normalised} * Image::normalised |
         unsigned{sampler.filtering == filtering_mode::linear} * Image::linear |
         addressing << (2 + 2 * axis);
}

struct ChannelFormat {
  abi::Image::Kind kind;
  std::uint8_t bytes;
};

constexpr size_t texel_bytes(const abi::Image& image) {
  return size_t{image.channel_bytes} * (image.order >= abi::Image::rgba ? 4 : image.order + 1);
}

/// A number or a `vec` of them, as a texel or as coordinates.
template <class T>
struct Channels {
  using Type = T;
  static constexpr int count = 1;
  static __WEFT_THIN T at(const T& value, int) { return value; }
  static __WEFT_THIN T& at(T& value, int) { return value; }
};

template <class T, int Count>
struct Channels<vec<T, Count>> {
  using Type = T;
  static constexpr int count = Count;
  static __WEFT_THIN T at(const vec<T, Count>& value, int index) { return value[index]; }
  static __WEFT_THIN T& at(vec<T, Count>& value, int index) { return value[index]; }
};

template <class T, class Channel = typename Channels<T>::Type>
inline constexpr bool is_texel = Channels<T>::count <= 4 && sizeof(Channel) <= 4 &&
                                 (std::is_arithmetic_v<Channel> || std::is_same_v<Channel, half>);

template <class T>
inline constexpr bool has_integers = std::is_integral_v<typename Channels<T>::Type>;

template <class T>
__WEFT_THIN constexpr unsigned form_for(unsigned shape) {
  static_assert(is_texel<T>, "a texel has up to four floats, halves or integers of up to 32 bits");
  return has_integers<T> ? shape | abi::Image::integers : shape;
}

/// The type in which the intrinsics hold a channel of `T`.
template <class T>
using WideChannel = std::conditional_t<has_integers<T>, unsigned, float>;

template <class T>
__WEFT_THIN T from_words(__weft_texel words) {
  T texel;
#pragma GCC unroll 4
  for (int index = 0; index < Channels<T>::count; ++index) {
    const unsigned word = words[index];
    Channels<T>::at(texel, index) =
        static_cast<typename Channels<T>::Type>(__builtin_bit_cast(WideChannel<T>, word));
  }
  return texel;
}

template <class T>
__WEFT_THIN __weft_texel to_words(const T& texel) {
  __weft_texel words{};
#pragma GCC unroll 4
  for (int index = 0; index < Channels<T>::count; ++index) {
    words[index] =
        __builtin_bit_cast(unsigned, static_cast<WideChannel<T>>(Channels<T>::at(texel, index)));
  }
  return words;
}

/// The coordinate along `axis`, or 0 if there is none.
template <class T, class Coordinates>
__WEFT_THIN T along(const Coordinates& place, int axis) {
  return axis < Channels<Coordinates>::count
             ? static_cast<T>(Channels<Coordinates>::at(place, axis))
             : 0;
}

template <class Coordinates>
inline constexpr unsigned dimensions_of =
    Channels<Coordinates>::count < 3 ? Channels<Coordinates>::count : 3;

template <class T, class Coordinates>
__WEFT_THIN T sample_texel(std::uint64_t texture, unsigned shape, const Coordinates& place,
                           int layer = 0) {
  return from_words<T>(__weft_texture_sample(texture, form_for<T>(shape), abi::Image::own,
                                             along<float>(place, 0), along<float>(place, 1),
                                             along<float>(place, 2), layer));
}

template <class T, class Coordinates>
__WEFT_THIN T fetch_texel(std::uint64_t texture, const Coordinates& place, int layer = 0) {
  return from_words<T>(__weft_texture_fetch(texture, form_for<T>(dimensions_of<Coordinates>), 0,
                                            along<int>(place, 0), along<int>(place, 1),
                                            along<int>(place, 2), layer));
}

template <class T, class Coordinates>
__WEFT_THIN void write_texel(std::uint64_t texture, const Coordinates& place, const T& texel,
                             int layer = 0) {
  const int x = along<int>(place, 0);
  const int y = along<int>(place, 1);
  const int plane = along<int>(place, 2) + layer;
  if constexpr (is_texel<T>) {
    __weft_texture_store(texture, form_for<T>(dimensions_of<Coordinates>), x, y, plane,
                         to_words(texel));
  } else {
    static_assert(std::is_trivially_copyable_v<T> && 16 % sizeof(T) == 0,
                  "a type that is written as it is has 1, 2, 4, 8 or 16 bytes");
    __weft_texel raw{};
    __builtin_memcpy(&raw, &texel, sizeof texel);
    __weft_surface_store(texture, dimensions_of<Coordinates>, 0, sizeof texel,
                         x * int{sizeof texel}, y, plane, raw);
  }
}

}  // namespace detail
}  // namespace sycl
