// Images, as calls of the intrinsics for textures. The numbers are those of image/texture.hpp.

#include "overloads.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define READS __attribute__((pure))

READS uint4 __weft_texture_sample(ulong texture, uint form, uint sampler, float x, float y, float z,
                                  int layer);
READS uint4 __weft_texture_fetch(ulong texture, uint form, uint sampler, int x, int y, int z,
                                 int layer);
void __weft_texture_store(ulong texture, uint form, uint x, uint y, uint plane, uint4 texel);
READS uint __weft_texture_query(ulong texture, uint query);

enum Form { reals = 0, integers = 4 };
enum Query { width, height, planes, order, kind, channel_bytes };

#define BITS_OF(object) __builtin_astype(object, ulong)
#define QUERY(query) __weft_texture_query(BITS_OF(image), query)

// Clang calls it for a sampler that the source defines. A sampler is just its flags.
constant void* __translate_sampler_initializer(uint flags) { return (constant void*)(size_t)flags; }

HELPER uint texture_sampler(sampler_t sampler) {
  const uint flags = BITS_OF(sampler);
  const uint addressing = max(flags / CLK_ADDRESS_CLAMP_TO_EDGE % 8, 1U) - 1;
  const uint on_each_axis = 0x54;
  return (flags & CLK_NORMALIZED_COORDS_TRUE) | ((flags & CLK_FILTER_LINEAR) != 0 ? 2 : 0) |
         addressing * on_each_axis;
}

HELPER int layer_at(int index) { return index; }
HELPER int layer_at(float index) { return rint(clamp(index, 0.0f, 0x1p24f)); }

// Each shape of image: its dimensions, the length of its coordinates, and x, y, z and the layer.
#define EACH_SAMPLED_SHAPE(F, ...)                       \
  F(image1d_t, 1, , at, 0, 0, 0, __VA_ARGS__)            \
  F(image1d_array_t, 1, 2, at.x, 0, 0, at.y, __VA_ARGS__) \
  F(image2d_t, 2, 2, at.x, at.y, 0, 0, __VA_ARGS__)      \
  F(image2d_array_t, 2, 4, at.x, at.y, 0, at.z, __VA_ARGS__) \
  F(image3d_t, 3, 4, at.x, at.y, at.z, 0, __VA_ARGS__)
#define EACH_SHAPE(F, ...) \
  EACH_SAMPLED_SHAPE(F, __VA_ARGS__) F(image1d_buffer_t, 1, , at, 0, 0, 0, __VA_ARGS__)

// `T` is the type of the program's colours, and `Wide` that of the intrinsics'.
#define COLOUR(T, Wide, texel) __builtin_convertvector(as_##Wide##4(texel), T##4)

#define SAMPLED_READS(Image, dimensions, N, x, y, z, layer, suffix, T, Wide, form)                 \
  BUILTIN T##4 read_image##suffix(read_only Image image, sampler_t sampler, float##N at) {         \
    return COLOUR(T, Wide,                                                                         \
                  __weft_texture_sample(BITS_OF(image), dimensions | form,                         \
                                        texture_sampler(sampler), x, y, z, layer_at(layer)));      \
  }                                                                                                \
  BUILTIN T##4 read_image##suffix(read_only Image image, sampler_t sampler, int##N at) {           \
    return COLOUR(T, Wide,                                                                         \
                  __weft_texture_fetch(BITS_OF(image), dimensions | form,                          \
                                       texture_sampler(sampler), x, y, z, layer));                 \
  }

#define READ(Image, dimensions, N, x, y, z, layer, access, suffix, T, Wide, form)                 \
  BUILTIN T##4 read_image##suffix(access Image image, int##N at) {                                \
    return COLOUR(T, Wide,                                                                        \
                  __weft_texture_fetch(BITS_OF(image), dimensions | form, 0, x, y, z, layer));    \
  }

#define WRITE(Image, dimensions, N, x, y, z, layer, access, suffix, T, Wide, form) \
  BUILTIN void write_image##suffix(access Image image, int##N at, T##4 colour) {   \
    __weft_texture_store(BITS_OF(image), dimensions | form, x, y, z + layer,       \
                         as_uint4(__builtin_convertvector(colour, Wide##4)));      \
  }

#define ACCESSES(...)                            \
  EACH_SAMPLED_SHAPE(SAMPLED_READS, __VA_ARGS__) \
  EACH_SHAPE(READ, read_only, __VA_ARGS__)       \
  EACH_SHAPE(READ, read_write, __VA_ARGS__)      \
  EACH_SHAPE(WRITE, write_only, __VA_ARGS__)     \
  EACH_SHAPE(WRITE, read_write, __VA_ARGS__)

ACCESSES(f, float, float, reals)
ACCESSES(h, half, float, reals)
ACCESSES(i, int, int, integers)
ACCESSES(ui, uint, uint, integers)

constant int orders[] = {CLK_R,    CLK_RG,   CLK_RGBA, CLK_A,         CLK_RA,
                         CLK_BGRA, CLK_ARGB, CLK_ABGR, CLK_INTENSITY, CLK_LUMINANCE};

// For each kind, with channels of 1, 2 and 4 bytes.
constant int data_types[][3] = {{CLK_UNORM_INT8, CLK_UNORM_INT16},
                                {CLK_SNORM_INT8, CLK_SNORM_INT16},
                                {CLK_UNSIGNED_INT8, CLK_UNSIGNED_INT16, CLK_UNSIGNED_INT32},
                                {CLK_SIGNED_INT8, CLK_SIGNED_INT16, CLK_SIGNED_INT32},
                                {0, CLK_HALF_FLOAT, CLK_FLOAT}};

#define COMMON_QUERIES(Image, dimensions, N, x, y, z, layer, access)                     \
  BUILTIN int get_image_width(access Image image) { return QUERY(width); }               \
  BUILTIN int get_image_channel_order(access Image image) { return orders[QUERY(order)]; } \
  BUILTIN int get_image_channel_data_type(access Image image) {                          \
    return data_types[QUERY(kind)][QUERY(channel_bytes) / 2];                            \
  }
#define FLAT_QUERIES(Image)                                           \
  BUILTIN int get_image_height(Image image) { return QUERY(height); } \
  BUILTIN int2 get_image_dim(Image image) { return (int2)(QUERY(width), QUERY(height)); }

#define QUERIES(access)                                                                       \
  EACH_SHAPE(COMMON_QUERIES, access)                                                          \
  FLAT_QUERIES(access image2d_t)                                                              \
  FLAT_QUERIES(access image2d_array_t)                                                        \
  BUILTIN size_t get_image_array_size(access image1d_array_t image) { return QUERY(planes); } \
  BUILTIN size_t get_image_array_size(access image2d_array_t image) { return QUERY(planes); } \
  BUILTIN int get_image_height(access image3d_t image) { return QUERY(height); }              \
  BUILTIN int get_image_depth(access image3d_t image) { return QUERY(planes); }               \
  BUILTIN int4 get_image_dim(access image3d_t image) {                                        \
    return (int4)(QUERY(width), QUERY(height), QUERY(planes), 0);                             \
  }

QUERIES(read_only)
QUERIES(write_only)
QUERIES(read_write)
