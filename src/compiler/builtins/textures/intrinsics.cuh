// The intrinsics for textures, as compiler/ir/intrinsics.hpp describes them, but for sampling.
#pragma once

#include "compiler/builtins/textures/sampling.cuh"

namespace weft::textures {

extern "C" DEVICE __attribute__((noreturn)) void __weft_trap();
extern "C" DEVICE void __weft_assert_failed(const char* expression, const char* file, int line,
                                            const char* function);

struct RawPlace {
  uint64_t row;
  uint32_t index;
  bool is_used;
};

/// A CUDA array's rows are padded to 16 bytes, so one shorter than `bytes` has a first place too.
HELPER RawPlace find_raw(const TextureRecord& texture, Boundary boundary, uint32_t bytes, int x,
                         int y, int plane) {
  const TextureLayout& layout = texture.layout;
  const int shift = __builtin_ctz(bytes);
  const uint32_t width = (layout.width * layout.format.bytes()) >> shift;
  const bool is_inside = (uint32_t(x) >> shift < width) & (uint32_t(y) < layout.height) &
                         (uint32_t(plane) < layout.planes);
  if (boundary == Boundary::trap && !is_inside) {
    __weft_assert_failed("the coordinates, with x in bytes, are inside the surface", "Weft", 0,
                         "cudaBoundaryModeTrap");
    __weft_trap();
  }
  return {row_at(texture, nearest_index(y, layout.height), nearest_index(plane, layout.planes)),
          nearest_index(x >> shift, __builtin_elementwise_max(width, 1U)),
          is_inside || boundary != Boundary::zero};
}

extern "C" {

DEVICE Words __weft_texture_fetch(uint64_t handle, uint32_t form, uint32_t sampler, int x, int y,
                                  int z, int layer) {
  const TextureRecord& texture = record_at(handle);
  const Words stored = read_texel(texture, {form}, sampler_for(texture, sampler), x, y, z,
                                  nearest_index(layer, texture.layout.planes));
  return finish(stored, texture.layout.format, {form});
}

DEVICE Words __weft_texture_gather(uint64_t handle, uint32_t form, float x, float y, int channel) {
  const TextureRecord& texture = record_at(handle);
  const Sampler sampler{texture.sampler.bits | Sampler::linear};
  const Span across = locate(x, texture.layout.width, sampler, 0);
  const Span down = locate(y, texture.layout.height, sampler, 1);
  Words gathered = 0;
#pragma nounroll
  for (int corner = 0; corner < 4; ++corner) {
    const Words stored = read_texel(texture, {form}, sampler,
                                    corner == 1 || corner == 2 ? across.second : across.first,
                                    corner < 2 ? down.second : down.first, 0, 0);
    const auto [r, g, b, a] = finish(stored, texture.layout.format, {form});
    gathered = gathered.yzww;
    gathered.w = channel == 0 ? r : channel == 1 ? g : channel == 2 ? b : a;
  }
  return gathered;
}

DEVICE void __weft_texture_store(uint64_t handle, uint32_t form, uint32_t x, uint32_t y,
                                 uint32_t plane, Words colour) {
  const TextureRecord& texture = record_at(handle);
  const auto& [format, width, height, planes, plane_rows, row_pitch] = texture.layout;
  if ((x >= width) | (y >= height) | (plane >= planes)) return;
  const Words stored = from_rgba(colour, format.order);
  const Words channels = TextureForm{form}.has_integers() ? saturate(stored, format)
                                                          : from_reals(as<Reals>(stored), format);
  store_texel(row_at(texture, y, plane), x, format.bytes(), pack(channels, format));
}

DEVICE uint32_t __weft_texture_query(uint64_t handle, uint32_t query) {
  const TextureLayout& layout = record_at(handle).layout;
  switch (static_cast<TextureQuery>(query)) {
    case TextureQuery::width:
      return layout.width;
    case TextureQuery::height:
      return layout.height;
    case TextureQuery::planes:
      return layout.planes;
    case TextureQuery::order:
      return static_cast<uint32_t>(layout.format.order);
    case TextureQuery::kind:
      return static_cast<uint32_t>(layout.format.kind);
    default:
      return layout.format.channel_bytes;
  }
}

DEVICE Words __weft_surface_load(uint64_t handle, uint32_t /*form*/, uint32_t boundary,
                                 uint32_t bytes, int x, int y, int plane) {
  const RawPlace place = find_raw(record_at(handle), Boundary(boundary), bytes, x, y, plane);
  const Words raw = load_texel(place.row, place.index, bytes);
  return place.is_used ? raw : Words(0);
}

DEVICE void __weft_surface_store(uint64_t handle, uint32_t /*form*/, uint32_t boundary,
                                 uint32_t bytes, int x, int y, int plane, Words raw) {
  const RawPlace place = find_raw(record_at(handle), Boundary(boundary), bytes, x, y, plane);
  if (place.is_used) store_texel(place.row, place.index, bytes, raw);
}
}
}  // namespace weft::textures
