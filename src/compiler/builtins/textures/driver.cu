// For PTX that is handed to a driver as it is. A handle is then that driver's own texture object or
// surface object, and only CUDA's kinds of access occur.

#include "compiler/builtins/textures/texels.cuh"

namespace weft::textures {

#define TEXTURE(instruction, type, Channel, constraint, coordinates, ...)        \
  {                                                                              \
    Channel r, g, b, a;                                                          \
    asm(instruction ".v4." type " {%0, %1, %2, %3}, [%4, {" coordinates "}];"    \
        : constraint(r), constraint(g), constraint(b), constraint(a)             \
        : "l"(handle), __VA_ARGS__);                                             \
    return {as<uint32_t>(r), as<uint32_t>(g), as<uint32_t>(b), as<uint32_t>(a)}; \
  }
#define READ(instruction, coordinate_type, ...)                               \
  if (TextureForm{form}.has_integers())                                       \
    TEXTURE(instruction, "u32." coordinate_type, uint32_t, "=r", __VA_ARGS__) \
  TEXTURE(instruction, "f32." coordinate_type, float, "=f", __VA_ARGS__)

#define SAMPLE(shape, geometry, coordinates) \
  case shape:                                \
    READ("tex." geometry, "f32", coordinates, "r"(layer), "f"(x), "f"(y), "f"(z))

// clang-format off
#define EACH_SIZE(F, ...)                                                     \
  switch (bytes) {                                                            \
    case 1: F(".b8", "%0", __VA_ARGS__) break;                                \
    case 2: F(".b16", "%0", __VA_ARGS__) break;                               \
    case 4: F(".b32", "%0", __VA_ARGS__) break;                               \
    case 8: F(".v2.b32", "%0, %1", __VA_ARGS__) break;                        \
    default: F(".v4.b32", "%0, %1, %2, %3", __VA_ARGS__)                      \
  }
#define EACH_BOUNDARY(F, ...)                                                 \
  switch (Boundary(boundary)) {                                               \
    case Boundary::zero: EACH_SIZE(F, ".zero", __VA_ARGS__) break;            \
    case Boundary::clamp: EACH_SIZE(F, ".clamp", __VA_ARGS__) break;          \
    default: EACH_SIZE(F, ".trap", __VA_ARGS__)                               \
  }
#define EACH_SURFACE(F)                                                       \
  switch (form) {                                                             \
    case 1: EACH_BOUNDARY(F, "1d", "%5") break;                               \
    case 2: EACH_BOUNDARY(F, "2d", "%5, %6") break;                           \
    case 3: EACH_BOUNDARY(F, "3d", "%5, %6, %7, %7") break;                   \
    case 1 | layered: EACH_BOUNDARY(F, "a1d", "%7, %5") break;                \
    default: EACH_BOUNDARY(F, "a2d", "%7, %5, %6, %6")                        \
  }
// clang-format on

#define LOAD(size, data, mode, geometry, coordinates)                               \
  asm volatile("suld.b." geometry size mode " {" data "}, [%4, {" coordinates "}];" \
               : "=r"(r), "=r"(g), "=r"(b), "=r"(a)                                 \
               : "l"(handle), "r"(x), "r"(y), "r"(plane));
#define STORE(size, data, mode, geometry, coordinates)                              \
  asm volatile("sust.b." geometry size mode " [%4, {" coordinates "}], {" data "};" \
               :                                                                    \
               : "r"(r), "r"(g), "r"(b), "r"(a), "l"(handle), "r"(x), "r"(y), "r"(plane));

constexpr uint32_t layered = TextureForm::layered;

extern "C" {

DEVICE Words __weft_texture_sample(uint64_t handle, uint32_t form, uint32_t /*sampler*/, float x,
                                   float y, float z, int layer) {
  switch (form & ~TextureForm::integers) {
    SAMPLE(1, "1d", "%6")
    SAMPLE(2, "2d", "%6, %7")
    SAMPLE(3, "3d", "%6, %7, %8, %8")
    SAMPLE(1 | layered, "a1d", "%5, %6")
    SAMPLE(2 | layered, "a2d", "%5, %6, %7, %7")
    SAMPLE(TextureForm::cubemap, "cube", "%6, %7, %8, %8")
    SAMPLE(TextureForm::cubemap | layered, "acube", "%5, %6, %7, %8")
  }
  __builtin_unreachable();
}

DEVICE Words __weft_texture_fetch(uint64_t handle, uint32_t form, uint32_t /*sampler*/, int x, int,
                                  int, int){READ("tex.1d", "s32", "%5", "r"(x))}

DEVICE Words __weft_texture_gather(uint64_t handle, uint32_t form, float x, float y, int channel) {
#define GATHER(index, name) \
  case index:               \
    READ("tld4." name ".2d", "f32", "%5, %6", "f"(x), "f"(y))
  switch (channel & 3) { GATHER(0, "r") GATHER(1, "g") GATHER(2, "b") GATHER(3, "a") }
  __builtin_unreachable();
}

DEVICE Words __weft_surface_load(uint64_t handle, uint32_t form, uint32_t boundary, uint32_t bytes,
                                 int x, int y, int plane) {
  uint32_t r, g, b, a;
  EACH_SURFACE(LOAD)
  return {r, g, b, a};
}

DEVICE void __weft_surface_store(uint64_t handle, uint32_t form, uint32_t boundary, uint32_t bytes,
                                 int x, int y, int plane, Words raw) {
  const uint32_t r = raw.x, g = raw.y, b = raw.z, a = raw.w;
  EACH_SURFACE(STORE)
}
}
}  // namespace weft::textures
