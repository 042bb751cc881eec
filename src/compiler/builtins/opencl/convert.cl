// Saturating conversions from floating point. In libclc, NaN does not become 0.

#include "overloads.h"

#define TRUNCATED(x) (x)

// One past the maximum is a power of two, so unlike the maximum it is exact in floating point.
#define SATURATE(mode, round, To, lowest, highest, From)                    \
  BUILTIN To convert_##To##_sat##mode(From x) {                             \
    const From whole = round(x);                                            \
    const From limit = (From)(highest / 2 + 1) * 2;                         \
    const To converted = (To)(whole > (From)lowest ? whole : (From)lowest); \
    return x != x ? 0 : whole >= limit ? highest : converted;               \
  }                                                                         \
  EACH_VECTOR(SATURATE_VECTOR, _sat##mode, To, From)
#define SATURATE_VECTOR(suffix, To, From, N) \
  BUILTIN To##N convert_##To##N##suffix(From##N x) ELEMENTWISE(To, N, convert_##To##suffix(x[i]))

#define EACH_MODE(...)                                    \
  SATURATE(, TRUNCATED, __VA_ARGS__)                      \
  SATURATE(_rtz, TRUNCATED, __VA_ARGS__)                  \
  SATURATE(_rte, __builtin_elementwise_rint, __VA_ARGS__) \
  SATURATE(_rtp, __builtin_elementwise_ceil, __VA_ARGS__) \
  SATURATE(_rtn, __builtin_elementwise_floor, __VA_ARGS__)
#define CONVERSIONS(...) EACH_MODE(__VA_ARGS__, float) EACH_MODE(__VA_ARGS__, double)

CONVERSIONS(char, CHAR_MIN, CHAR_MAX)
CONVERSIONS(uchar, 0, UCHAR_MAX)
CONVERSIONS(short, SHRT_MIN, SHRT_MAX)
CONVERSIONS(ushort, 0, USHRT_MAX)
CONVERSIONS(int, INT_MIN, INT_MAX)
CONVERSIONS(uint, 0, UINT_MAX)
CONVERSIONS(long, LONG_MIN, LONG_MAX)
CONVERSIONS(ulong, 0, ULONG_MAX)
