// Addressing and filtering. No coordinate, NaN included, leads outside a texture.
#pragma once

#include "compiler/builtins/textures/texels.cuh"

namespace weft::textures {

/// Where a sample is taken, once a cubemap's direction has become a face.
struct Point {
  float x;
  float y;
  float z;
  uint32_t plane;
};

/// The two neighbours along one axis. Either may be outside.
struct Span {
  int first = 0;
  int second = 0;
  float weight = 0;  ///< Of the second.
};

HELPER Sampler sampler_for(const TextureRecord& texture, uint32_t bits) {
  return Sampler{bits}.has(Sampler::own) ? texture.sampler : Sampler{bits};
}

HELPER uint32_t nearest_index(int index, uint32_t size) {
  return __builtin_elementwise_min(uint32_t(__builtin_elementwise_max(index, 0)), size - 1);
}

HELPER Point on_face(const TextureRecord& texture, float x, float y, float z, int layer) {
  const float reach_x = __builtin_fabsf(x);
  const float reach_y = __builtin_fabsf(y);
  const float reach_z = __builtin_fabsf(z);
  const bool faces_z = reach_z >= reach_x && reach_z >= reach_y;
  const bool faces_y = !faces_z && reach_y >= reach_x;
  const float major = faces_z ? z : faces_y ? y : x;
  const bool is_back = major < 0;
  const float across = faces_y ? x : faces_z ? (is_back ? -x : x) : (is_back ? z : -z);
  const float down = faces_y ? (is_back ? -z : z) : -y;
  const uint32_t face = (faces_z ? 4 : faces_y ? 2 : 0) + (is_back ? 1 : 0);
  const float reach = __builtin_fabsf(major);
  const uint32_t planes = texture.layout.planes;
  return {(across / reach + 1) / 2, (down / reach + 1) / 2, 0,
          nearest_index((6 * nearest_index(layer, planes / 6)) + face, planes)};
}

HELPER Point point_of(const TextureRecord& texture, TextureForm form, float x, float y, float z,
                      int layer) {
  if (form.is_cubemap()) return on_face(texture, x, y, z, layer);
  return {x, y, z, nearest_index(layer, texture.layout.planes)};
}

HELPER Span locate(float coordinate, uint32_t size, Sampler sampler, int axis) {
  const Addressing addressing = sampler.addressing(axis);
  if (addressing == Addressing::repeat) {
    coordinate -= __builtin_floorf(coordinate);
  } else if (addressing == Addressing::mirror) {
    coordinate = __builtin_fabsf(coordinate - (2 * __builtin_rintf(coordinate / 2)));
  }
  const int length = size;
  coordinate *= sampler.has(Sampler::normalised) ? length : 1;
  coordinate -= sampler.has(Sampler::linear) ? 0.5F : 0;
  coordinate = clamp<float>(coordinate, -2, length);

  const float whole = __builtin_floorf(coordinate);
  Span span{int(whole), int(whole) + 1, coordinate - whole};
  if (sampler.has(Sampler::coarse)) span.weight = __builtin_rintf(span.weight * 256) / 256;
  if (addressing == Addressing::repeat) {
    span.first += span.first < 0 ? length : span.first >= length ? -length : 0;
    span.second -= span.second >= length ? length : 0;
  }
  return span;
}

HELPER bool is_on_border(int index, uint32_t size, Sampler sampler, int axis) {
  return (sampler.addressing(axis) == Addressing::border) & (uint32_t(index) >= size);
}

HELPER Reals border_of(const TextureRecord& texture) {
  return {texture.border[0], texture.border[1], texture.border[2], texture.border[3]};
}

struct Row {
  uint64_t address;
  bool is_outside;
};

HELPER Row find_row(const TextureRecord& texture, TextureForm form, Sampler sampler, int y, int z,
                    uint32_t plane) {
  const TextureLayout& layout = texture.layout;
  bool is_outside = false;
  uint32_t row = 0;
  if (form.dimensions() >= 2) {
    is_outside |= is_on_border(y, layout.height, sampler, 1);
    row = nearest_index(y, layout.height);
  }
  if (form.dimensions() == 3) {
    is_outside |= is_on_border(z, layout.planes, sampler, 2);
    plane = nearest_index(z, layout.planes);
  }
  return {row_at(texture, row, plane), is_outside};
}

/// The channels of the texel that was loaded for `x`, in their stored order, and reals as to_reals
/// leaves them.
HELPER Words decode(const TextureRecord& texture, TextureForm form, Sampler sampler, Row row, int x,
                    Words texel) {
  const TexelFormat format = texture.layout.format;
  const bool is_outside = row.is_outside | is_on_border(x, texture.layout.width, sampler, 0);
  const Words channels = unpack(texel, format);
  const Reals border = border_of(texture);
  if (form.has_integers()) return is_outside ? as<Words>(border) : channels;
  const Reals reals = to_reals(channels, format);
  const Reals scaled_border = border * unit_of(format);
  return as<Words>(is_outside ? scaled_border : reals);
}

HELPER Words read_texel(const TextureRecord& texture, TextureForm form, Sampler sampler, int x,
                        int y, int z, uint32_t plane) {
  const TextureLayout& layout = texture.layout;
  const Row row = find_row(texture, form, sampler, y, z, plane);
  return decode(texture, form, sampler, row, x,
                load_texel(row.address, nearest_index(x, layout.width), layout.format.bytes()));
}

/// A group that is a tile takes a little of many rows, which no hardware prefetcher follows. The
/// next group is to its right.
HELPER void look_ahead(const TextureLayout& layout, Row row, int x) {
  constexpr int texels_ahead = 8;
  __builtin_prefetch(reinterpret_cast<const void*>(
      row.address + uint64_t((x + texels_ahead) * layout.format.bytes())));
}

struct Neighbours {
  Words first;
  Words second;
};

/// Gathers take most of a filter's time on a CPU, and one can bring two small texels.
template <bool is_on_cpu>
HELPER Neighbours load_neighbours(const TextureLayout& layout, uint64_t row, Span x,
                                  bool may_wrap) {
  const uint32_t bytes = layout.format.bytes();
  const uint32_t first = nearest_index(x.first, layout.width);
  const uint32_t second = nearest_index(x.second, layout.width);
  const uint32_t row_bytes = layout.width * bytes;
  if (!is_on_cpu || may_wrap || bytes > 4 || row_bytes < 8) {
    return {load_texel(row, first, bytes), load_texel(row, second, bytes)};
  }
  const uint32_t start = __builtin_elementwise_min(first * bytes, row_bytes - 8);
  const uint64_t window = *global<uint64_t>(row + start);
  const auto texel = [&](uint32_t index) {
    return Words{uint32_t(window >> (8 * ((index * bytes) - start))), 0, 0, 0};
  };
  return {texel(first), texel(second)};
}

HELPER Words finish(Words stored, TexelFormat format, TextureForm form) {
  if (!form.has_integers() && format.is_normalised()) {
    stored = as<Words>(as<Reals>(stored) / unit_of(format));
  }
  return to_rgba(stored, format.order, form);
}

template <bool is_on_cpu>
HELPER Words filter(const TextureRecord& texture, TextureForm form, Sampler sampler, Point at) {
  if (form.has_integers()) sampler.bits &= ~Sampler::linear;
  const TextureLayout& layout = texture.layout;
  const Span x = locate(at.x, layout.width, sampler, 0);
  const Span y = form.dimensions() >= 2 ? locate(at.y, layout.height, sampler, 1) : Span{};
  const Span z = form.dimensions() == 3 ? locate(at.z, layout.planes, sampler, 2) : Span{};
  if (!sampler.has(Sampler::linear)) {
    return finish(read_texel(texture, form, sampler, x.first, y.first, z.first, at.plane),
                  layout.format, form);
  }

  // As a loop, it has fewer copies of the code for all formats.
  Reals sum = 0;
  int corner = 0;
#pragma nounroll
  do {
    float weight = 1;
    const auto pick = [&](Span span, int axis) {
      if (axis >= form.dimensions()) return 0;
      const bool is_second = (corner >> (axis - 1)) & 1;
      weight *= is_second ? span.weight : 1 - span.weight;
      return is_second ? span.second : span.first;
    };
    const Row row = find_row(texture, form, sampler, pick(y, 1), pick(z, 2), at.plane);
    if (is_on_cpu) look_ahead(layout, row, x.first);
    const auto [first, second] = load_neighbours<is_on_cpu>(
        layout, row.address, x, sampler.addressing(0) == Addressing::repeat);
    sum += weight * (1 - x.weight) * as<Reals>(decode(texture, form, sampler, row, x.first, first));
    sum += weight * x.weight * as<Reals>(decode(texture, form, sampler, row, x.second, second));
  } while (++corner < 1 << (form.dimensions() - 1));
  return finish(as<Words>(sum), layout.format, form);
}

}  // namespace weft::textures
