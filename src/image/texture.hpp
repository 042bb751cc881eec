#pragma once

#include <array>
#include <cstdint>

/// Textures are what every language's images become. Stored IR holds the numbers that this file
/// gives to orders, kinds, samplers, forms, boundaries and queries, so each keeps its meaning for
/// good.
namespace weft::image {

/// The channels of a texel, in the order of their addresses.
enum class ChannelOrder : std::uint8_t {
  r,
  rg,
  rgba,
  a,
  ra,
  bgra,
  argb,
  abgr,
  intensity,
  luminance
};

enum class ChannelKind : std::uint8_t { unorm, snorm, unsigned_integer, signed_integer, real };

struct TexelFormat {
  ChannelOrder order = ChannelOrder::r;
  ChannelKind kind = ChannelKind::unorm;
  std::uint8_t channel_bytes = 1;  ///< 1, 2 or 4. At most 2 if normalised, and at least 2 if real.

  [[nodiscard]] constexpr std::uint32_t channels() const {
    using enum ChannelOrder;
    if (order == rg || order == ra) {
      return 2;
    }
    return order == rgba || order == bgra || order == argb || order == abgr ? 4 : 1;
  }
  [[nodiscard]] constexpr std::uint32_t bytes() const { return channels() * channel_bytes; }
  [[nodiscard]] constexpr bool is_signed() const {
    return kind == ChannelKind::snorm || kind == ChannelKind::signed_integer;
  }
  [[nodiscard]] constexpr bool is_normalised() const { return kind <= ChannelKind::snorm; }
  [[nodiscard]] constexpr bool is_integer() const {
    return !is_normalised() && kind != ChannelKind::real;
  }
  /// The greatest integer in a channel. If that is normalised, it stands for 1.
  [[nodiscard]] constexpr std::uint32_t largest() const {
    return ~0U >> (32 - (8 * channel_bytes) + (is_signed() ? 1 : 0));
  }

  bool operator==(const TexelFormat&) const = default;
};

/// What a coordinate outside a texture reads. The last two are only for normalised coordinates.
enum class Addressing : std::uint8_t { edge, border, repeat, mirror };

struct Sampler {
  enum : std::uint32_t {  // NOLINT(performance-enum-size)
    normalised = 1,
    linear = 2,
    // Two bits of Addressing for each axis follow.
    coarse = 1 << 8,  ///< Weights have 8 bits, as in NVIDIA's texture units.
    own = 1 << 9,     ///< Stands for the sampler that the texture was made with.
  };

  std::uint32_t bits = 0;

  [[nodiscard]] static constexpr std::uint32_t along(int axis, Addressing addressing) {
    return static_cast<std::uint32_t>(addressing) << (2 + (2 * axis));
  }
  [[nodiscard]] constexpr Addressing addressing(int axis) const {
    return static_cast<Addressing>((bits >> (2 + (2 * axis))) & 3);
  }
  [[nodiscard]] constexpr bool has(std::uint32_t bit) const { return (bits & bit) != 0; }
};

/// What the source says of an access. Code for one shrinks if this is a constant.
struct TextureForm {
  enum : std::uint8_t { cubemap = 0, integers = 4, layered = 8 };

  std::uint32_t bits = 0;  ///< The number of dimensions or `cubemap`, and any of the flags.

  [[nodiscard]] constexpr bool is_cubemap() const { return (bits & 3) == cubemap; }
  [[nodiscard]] constexpr int dimensions() const { return is_cubemap() ? 2 : (bits & 3); }
  [[nodiscard]] constexpr bool has_integers() const { return (bits & integers) != 0; }
};

/// What a raw access outside a texture does.
enum class Boundary : std::uint8_t { zero, clamp, trap };

enum class TextureQuery : std::uint8_t { width, height, planes, order, kind, channel_bytes };

/// Texels lie in rows, and rows in planes. A plane is a slice, a layer or a face, so a 1D layer is
/// a plane of one row. Rows, padding included, number less than 2^32.
struct TextureLayout {
  TexelFormat format;
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  std::uint32_t planes = 1;
  std::uint32_t plane_rows = 1;  ///< From one plane to the next.
  std::uint64_t row_pitch = 0;   ///< Less than 2^32, if there are several rows.

  [[nodiscard]] constexpr std::uint64_t row_bytes() const {
    return std::uint64_t{width} * format.bytes();
  }
  [[nodiscard]] constexpr std::uint64_t plane_pitch() const { return row_pitch * plane_rows; }
  [[nodiscard]] constexpr std::uint64_t bytes() const { return plane_pitch() * planes; }
};

/// What a kernel's handle points to. Its layout is part of both devices' ABIs.
struct TextureRecord {
  /// Without a sampler of its own, a plane has a unit for each Addressing, nearest and then linear.
  static constexpr std::uint32_t units_for_any_sampler = 8;

  std::uint64_t texels = 0;  ///< An address that is a multiple of a texel's size.
  TextureLayout layout;
  bool has_sampler = false;
  Sampler sampler;
  std::array<float, 4> border{};  ///< In the texels' order. For integers, their bits.
  std::uint64_t units = 0;        ///< The address of a GPU's texture objects, by plane, or 0.
};

}  // namespace weft::image
