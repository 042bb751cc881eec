// A GPU's texture units sample within a plane. Code chooses the planes, and blends two slices.

#include "compiler/builtins/textures/intrinsics.cuh"

namespace weft::textures {

HELPER Words sample_plane(uint64_t unit, TextureForm form, float x, float y) {
  if (form.has_integers()) {
    uint32_t r, g, b, a;
    asm("tex.2d.v4.u32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
        : "=r"(r), "=r"(g), "=r"(b), "=r"(a)
        : "l"(unit), "f"(x), "f"(y));
    return {r, g, b, a};
  }
  float r, g, b, a;
  asm("tex.2d.v4.f32.f32 {%0, %1, %2, %3}, [%4, {%5, %6}];"
      : "=f"(r), "=f"(g), "=f"(b), "=f"(a)
      : "l"(unit), "f"(x), "f"(y));
  return as<Words>(Reals{r, g, b, a});
}

HELPER Words sample_with_units(const TextureRecord& texture, TextureForm form, Sampler sampler,
                               bool is_own, Point at) {
  const TextureLayout& layout = texture.layout;
  if (form.dimensions() == 1) at.y = 0.5F;  // The middle of the only row, normalised or not.
  uint32_t first = 0;
  uint32_t step = 1;
  if (!is_own) {
    const Addressing addressing = sampler.addressing(0);
    first = (2 * static_cast<uint32_t>(addressing)) + (sampler.has(Sampler::linear) ? 1 : 0);
    step = TextureRecord::units_for_any_sampler;
    if (sampler.has(Sampler::normalised) && addressing < Addressing::repeat) {
      at.x *= layout.width;
      at.y *= layout.height;
    }
  }
  const auto in_plane = [&](uint32_t plane) {
    return sample_plane(global<uint64_t>(texture.units)[first + (step * plane)], form, at.x, at.y);
  };
  if (form.dimensions() < 3) return in_plane(at.plane);

  const auto in_slice = [&](int z) {
    const Reals texel = as<Reals>(in_plane(nearest_index(z, layout.planes)));
    return is_on_border(z, layout.planes, sampler, 2) ? border_of(texture) : texel;
  };
  if (form.has_integers()) sampler.bits &= ~Sampler::linear;
  const Span z = locate(at.z, layout.planes, sampler, 2);
  const Reals front = in_slice(z.first);
  if (!sampler.has(Sampler::linear)) return as<Words>(front);
  return as<Words>(((1 - z.weight) * front) + (z.weight * in_slice(z.second)));
}

extern "C" DEVICE Words __weft_texture_sample(uint64_t handle, uint32_t form, uint32_t bits,
                                              float x, float y, float z, int layer) {
  const TextureRecord& texture = record_at(handle);
  const Sampler sampler = sampler_for(texture, bits);
  const Point at = point_of(texture, {form}, x, y, z, layer);
  if (__builtin_expect(texture.units == 0, 0))
    return filter</*is_on_cpu=*/false>(texture, {form}, sampler, at);
  const Words stored =
      sample_with_units(texture, {form}, sampler, Sampler{bits}.has(Sampler::own), at);
  return to_rgba(stored, texture.layout.format.order, {form});
}

}  // namespace weft::textures
