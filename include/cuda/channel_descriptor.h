/* The formats of arrays and textures, from the types of their texels. */
#pragma once

#include "cuda_runtime_api.h"

#if defined(__cplusplus) && __cplusplus >= 201103L
#include "detail/texels.h"

namespace __weft {

inline cudaChannelFormatDesc format_of(int channels, int bits, cudaChannelFormatKind kind) {
  const int pair = channels >= 2 ? bits : 0;
  const int all = channels == 4 ? bits : 0;
  return {bits, pair, all, all, kind};
}

}  // namespace __weft

template <class Texel>
cudaChannelFormatDesc cudaCreateChannelDesc() {
  typedef __weft::TexelTraits<Texel> Traits;
  const int bits =
      Traits::kind == cudaChannelFormatKindNone ? 0 : int(8 * sizeof(typename Traits::Channel));
  return __weft::format_of(Traits::channels, bits, Traits::kind);
}

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __weft::format_of(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() {
  return __weft::format_of(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __weft::format_of(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __weft::format_of(4, 16, cudaChannelFormatKindFloat);
}
#endif
