// A CPU filters in its vector units.

#include "compiler/builtins/textures/intrinsics.cuh"

namespace weft::textures {

extern "C" DEVICE Words __weft_texture_sample(uint64_t handle, uint32_t form, uint32_t sampler,
                                              float x, float y, float z, int layer) {
  const TextureRecord& texture = record_at(handle);
  return filter</*is_on_cpu=*/true>(texture, {form}, sampler_for(texture, sampler),
                                    point_of(texture, {form}, x, y, z, layer));
}

}  // namespace weft::textures
