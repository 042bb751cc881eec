// Between texels in memory and their four channels. A format is known only when the kernel runs,
// but it is the same in all lanes, so its branches cost a vector next to nothing.
#pragma once

#include "compiler/ptx/library/device.cuh"
#include "image/texture.hpp"

namespace weft::textures {

using namespace weft::image;
using std::uint32_t;
using std::uint64_t;

template <class T, int length>
using Vector = T __attribute__((ext_vector_type(length)));
using Words = Vector<uint32_t, 4>;
using Integers = Vector<int, 4>;
using Reals = Vector<float, 4>;
using ShortWords = Vector<std::uint16_t, 4>;
using ShortReals = Vector<_Float16, 4>;

template <class To, class From>
HELPER To as(From from) {
  return __builtin_bit_cast(To, from);
}

template <class To, class From>
HELPER To convert(From from) {
  return __builtin_convertvector(from, To);
}

/// NaN becomes `low`.
template <class T>
HELPER T clamp(T value, T low, T high) {
  value = value > low ? value : low;
  return value < high ? value : high;
}

template <class T>
HELPER __attribute__((address_space(1))) T* global(uint64_t address) {
  return reinterpret_cast<__attribute__((address_space(1))) T*>(address);
}

HELPER const TextureRecord& record_at(uint64_t texture) {
  return *(const TextureRecord*)global<TextureRecord>(texture);
}

/// The product is of two 32-bit numbers, which every vector unit can make.
HELPER uint64_t row_at(const TextureRecord& texture, uint32_t y, uint32_t plane) {
  const uint32_t row = (plane * texture.layout.plane_rows) + y;
  return texture.texels + (uint64_t{row} * static_cast<uint32_t>(texture.layout.row_pitch));
}

/// Bits past the texel's end are anything.
HELPER Words load_texel(uint64_t row, uint32_t x, uint32_t bytes) {
  if (bytes == 16) return global<Words>(row)[x];
  if (bytes == 8) {
    const Vector<uint32_t, 2> pair = global<Vector<uint32_t, 2>>(row)[x];
    return {pair.x, pair.y, 0, 0};
  }
  if (bytes == 4) return {global<uint32_t>(row)[x], 0, 0, 0};
  // No gather takes less than a word. The aligned one around the texel is in the same page.
  const uint64_t address = row + (x * bytes);
  return {*global<uint32_t>(address & ~uint64_t{3}) >> (8 * (uint32_t(address) & 3)), 0, 0, 0};
}

HELPER void store_texel(uint64_t row, uint32_t x, uint32_t bytes, Words texel) {
  switch (bytes) {
    case 1:
      global<std::uint8_t>(row)[x] = texel.x;
      break;
    case 2:
      global<std::uint16_t>(row)[x] = texel.x;
      break;
    case 4:
      global<uint32_t>(row)[x] = texel.x;
      break;
    case 8:
      global<Vector<uint32_t, 2>>(row)[x] = texel.xy;
      break;
    default:
      global<Words>(row)[x] = texel;
  }
}

/// Gives each channel a word.
HELPER Words unpack(Words texel, TexelFormat format) {
  if (format.channel_bytes == 4) return texel;
  const auto [x, y, z, w] = texel;
  const Words high = format.channel_bytes == 2 ? Words{x << 16, x, y << 16, y}
                                               : Words{x << 24, x << 16, x << 8, x};
  const int spare = 32 - (8 * format.channel_bytes);
  return format.is_signed() ? as<Words>(as<Integers>(high) >> spare) : high >> spare;
}

HELPER Words pack(Words channels, TexelFormat format) {
  if (format.channel_bytes == 4) return channels;
  const auto [x, y, z, w] = channels & (format.channel_bytes == 2 ? 0xffffU : 0xffU);
  if (format.channel_bytes == 2) return {x | (y << 16), z | (w << 16), 0, 0};
  return {x | (y << 8) | (z << 16) | (w << 24), 0, 0, 0};
}

/// A normalised channel still has to be divided, which can wait until after filtering. An integer
/// keeps its bits, as in a GPU's units.
HELPER Reals to_reals(Words channels, TexelFormat format) {
  if (format.is_normalised()) {
    const Integers least = -static_cast<int>(format.largest());
    return convert<Reals>(__builtin_elementwise_max(as<Integers>(channels), least));
  }
  if (format.channel_bytes == 4 || format.is_integer()) return as<Reals>(channels);
  return convert<Reals>(as<ShortReals>(convert<ShortWords>(channels)));
}

HELPER float unit_of(TexelFormat format) { return format.is_normalised() ? format.largest() : 1; }

HELPER Words from_reals(Reals reals, TexelFormat format) {
  if (format.kind != ChannelKind::real) {
    reals = reals == reals ? reals : Reals(0);
    reals = clamp(reals, Reals(format.is_signed() ? -1 : 0), Reals(1));
    return as<Words>(convert<Integers>(__builtin_elementwise_rint(reals * unit_of(format))));
  }
  if (format.channel_bytes == 4) return as<Words>(reals);
  return convert<Words>(as<ShortWords>(convert<ShortReals>(reals)));
}

HELPER Words saturate(Words channels, TexelFormat format) {
  if (format.channel_bytes == 4) return channels;
  if (!format.is_signed()) return __builtin_elementwise_min(channels, Words(format.largest()));
  const Integers largest = format.largest();
  return as<Words>(clamp(as<Integers>(channels), ~largest, largest));
}

HELPER Words to_rgba(Words stored, ChannelOrder order, TextureForm form) {
  using enum ChannelOrder;
  if (order == rgba) return stored;
  const uint32_t one = form.has_integers() ? 1 : as<uint32_t>(1.0F);
  const auto [x, y, z, w] = stored;
  switch (order) {
    case r:
      return {x, 0, 0, one};
    case rg:
      return {x, y, 0, one};
    case a:
      return {0, 0, 0, x};
    case ra:
      return {x, 0, 0, y};
    case bgra:
      return stored.zyxw;
    case argb:
      return stored.yzwx;
    case abgr:
      return stored.wzyx;
    default:
      return {x, x, x, order == intensity ? x : one};
  }
}

HELPER Words from_rgba(Words colour, ChannelOrder order) {
  using enum ChannelOrder;
  switch (order) {
    case ra:
      return colour.xwzw;
    case bgra:
      return colour.zyxw;
    case a:
    case argb:
      return colour.wxyz;
    case abgr:
      return colour.wzyx;
    default:
      return colour;
  }
}

}  // namespace weft::textures
