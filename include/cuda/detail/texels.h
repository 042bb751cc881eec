// What a type is as a texel.
#pragma once

#include "../driver_types.h"

namespace __weft {

/// The compiler's numbers for the forms of an access, beside 1, 2 and 3 for its dimensions.
enum TextureForm { cubemap_form = 0, integer_form = 4, layered_form = 8 };
enum { own_sampler = 1 << 9 };

template <class Channel>
struct ChannelKind {
  static const cudaChannelFormatKind value = cudaChannelFormatKindNone;
};

#define __WEFT_KIND(Channel, kind)                   \
  template <>                                        \
  struct ChannelKind<Channel> {                      \
    static const cudaChannelFormatKind value = kind; \
  };
__WEFT_KIND(char, char(-1) < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__WEFT_KIND(signed char, cudaChannelFormatKindSigned)
__WEFT_KIND(short, cudaChannelFormatKindSigned)
__WEFT_KIND(int, cudaChannelFormatKindSigned)
__WEFT_KIND(unsigned char, cudaChannelFormatKindUnsigned)
__WEFT_KIND(unsigned short, cudaChannelFormatKindUnsigned)
__WEFT_KIND(unsigned, cudaChannelFormatKindUnsigned)
__WEFT_KIND(float, cudaChannelFormatKindFloat)
#undef __WEFT_KIND

template <class Texel, class = void>
struct ChannelOf {
  typedef Texel Type;
};

template <class Texel>
struct ChannelOf<Texel, decltype(void(Texel::x))> {
  typedef decltype(Texel::x) Type;
};

template <class Texel>
struct TexelTraits {
  typedef typename ChannelOf<Texel>::Type Channel;
  static const int channels = sizeof(Texel) / sizeof(Channel);
  static const cudaChannelFormatKind kind =
      channels == 3 || channels > 4 ? cudaChannelFormatKindNone : ChannelKind<Channel>::value;
};

}  // namespace __weft
