/* How device code reads a texture object. */
#pragma once

#include "vector_types.h"

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/intrinsics.h"
#include "detail/texels.h"

namespace __weft {

template <class Texel>
__WEFT_DEVICE unsigned form_for(unsigned shape) {
  static_assert(TexelTraits<Texel>::kind != cudaChannelFormatKindNone,
                "a texel has 1, 2 or 4 channels, each a float or an integer of up to 32 bits");
  return shape | (TexelTraits<Texel>::kind == cudaChannelFormatKindFloat ? 0 : integer_form);
}

template <class Texel>
__WEFT_DEVICE Texel as_texel(__weft_words words) {
  typedef typename TexelTraits<Texel>::Channel Channel;
  typedef Channel Channels __attribute__((ext_vector_type(4)));
  const Channels narrowed = __builtin_convertvector(words, Channels);
  Texel texel;
  __builtin_memcpy(&texel, sizeof(Channel) == 4 ? (const void*)&words : &narrowed, sizeof texel);
  return texel;
}

}  // namespace __weft

#define __WEFT_LIST(...) __VA_ARGS__

/* Each function can also give its result through a first parameter. */
#define __WEFT_READER(name, parameters, ...)                                                   \
  template <class Texel>                                                                       \
  __WEFT_DEVICE Texel name(cudaTextureObject_t texture, __WEFT_LIST parameters) {              \
    return __weft::as_texel<Texel>(__VA_ARGS__);                                               \
  }                                                                                            \
  template <class Texel>                                                                       \
  __WEFT_DEVICE void name(Texel* texel, cudaTextureObject_t texture, __WEFT_LIST parameters) { \
    *texel = __weft::as_texel<Texel>(__VA_ARGS__);                                             \
  }

/* Without mipmaps, what chooses a level changes nothing. */
#define __WEFT_SAMPLERS(name, shape, Gradient, parameters, ...)                  \
  __WEFT_SAMPLER(name, shape, parameters, __VA_ARGS__)                           \
  __WEFT_SAMPLER(name##Lod, shape, (__WEFT_LIST parameters, float), __VA_ARGS__) \
  __WEFT_SAMPLER(name##Grad, shape, (__WEFT_LIST parameters, Gradient, Gradient), __VA_ARGS__)
#define __WEFT_SAMPLER(name, shape, parameters, ...)                           \
  __WEFT_READER(name, parameters,                                              \
                __weft_texture_sample(texture, __weft::form_for<Texel>(shape), \
                                      __weft::own_sampler, __VA_ARGS__))

__WEFT_SAMPLERS(tex1D, 1, float, (float x), x, 0, 0, 0)
__WEFT_SAMPLERS(tex2D, 2, float2, (float x, float y), x, y, 0, 0)
__WEFT_SAMPLERS(tex3D, 3, float4, (float x, float y, float z), x, y, z, 0)
__WEFT_SAMPLERS(texCubemap, __weft::cubemap_form, float4, (float x, float y, float z), x, y, z, 0)
__WEFT_SAMPLERS(tex1DLayered, 1 | __weft::layered_form, float, (float x, int layer), x, 0, 0, layer)
__WEFT_SAMPLERS(tex2DLayered, 2 | __weft::layered_form, float2, (float x, float y, int layer), x, y,
                0, layer)
__WEFT_SAMPLERS(texCubemapLayered, __weft::cubemap_form | __weft::layered_form, float4,
                (float x, float y, float z, int layer), x, y, z, layer)

__WEFT_READER(tex1Dfetch, (int x),
              __weft_texture_fetch(texture, __weft::form_for<Texel>(1), __weft::own_sampler, x, 0,
                                   0, 0))
__WEFT_READER(tex2Dgather, (float x, float y, int channel = 0),
              __weft_texture_gather(texture, __weft::form_for<Texel>(2), x, y, channel))

#undef __WEFT_LIST
#undef __WEFT_READER
#undef __WEFT_SAMPLER
#undef __WEFT_SAMPLERS
#endif
