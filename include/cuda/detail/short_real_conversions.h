// The conversions of a 16-bit floating-point type. See short_real_api.h for how this is included.

#define __WEFT_FROM_BITS(bits) __WEFT_ONE(__WEFT_ONE_RAW{static_cast<unsigned short>(bits)})
#define __WEFT_NARROW(value) __WEFT_FROM_BITS(__weft::to_short<__WEFT_FORMAT>(value))
#define __WEFT_WIDEN(one) __WEFT_FORMAT::widen((one).__x)

// __WEFT_NAME(before, after) puts "half" or "bfloat16" between the two.
#define __WEFT_FROM(name, Value, mode)                                                       \
  __WEFT_FUNCTION __WEFT_ONE __WEFT_NAME(__##name##2, _##mode)(Value value) {                \
    return __WEFT_FROM_BITS(__weft::to_short<__WEFT_FORMAT>(value, __weft::Rounding::mode)); \
  }
#define __WEFT_TO(name, Integer, mode)                                           \
  __WEFT_FUNCTION Integer __WEFT_NAME(__, 2##name##_##mode)(__WEFT_ONE a) {      \
    return __weft::to_integer<Integer>(__WEFT_WIDEN(a), __weft::Rounding::mode); \
  }
#define __WEFT_FROM_AND_TO(...) __WEFT_FROM(__VA_ARGS__) __WEFT_TO(__VA_ARGS__)
#define __WEFT_CONVERSIONS(mode)                   \
  __WEFT_FROM(float, float, mode)                  \
  __WEFT_FROM_AND_TO(short, short, mode)           \
  __WEFT_FROM_AND_TO(ushort, unsigned short, mode) \
  __WEFT_FROM_AND_TO(int, int, mode)               \
  __WEFT_FROM_AND_TO(uint, unsigned, mode)         \
  __WEFT_FROM_AND_TO(ll, long long, mode)          \
  __WEFT_FROM_AND_TO(ull, unsigned long long, mode)

__WEFT_CONVERSIONS(rn)
__WEFT_CONVERSIONS(rz)
__WEFT_CONVERSIONS(ru)
__WEFT_CONVERSIONS(rd)
__WEFT_TO(char, signed char, rz)
__WEFT_TO(uchar, unsigned char, rz)

// These are often passed to algorithms, which cannot take a template.
__WEFT_SHORT __WEFT_ONE __WEFT_NAME(__float2, )(float value) { return __WEFT_NARROW(value); }
__WEFT_SHORT __WEFT_ONE __WEFT_NAME(__double2, )(double value) { return __WEFT_NARROW(value); }
__WEFT_SHORT float __WEFT_NAME(__, 2float)(__WEFT_ONE a) { return __WEFT_WIDEN(a); }

__WEFT_FUNCTION short __WEFT_NAME(__, _as_short)(__WEFT_ONE a) { return static_cast<short>(a.__x); }
__WEFT_FUNCTION unsigned short __WEFT_NAME(__, _as_ushort)(__WEFT_ONE a) { return a.__x; }
__WEFT_FUNCTION __WEFT_ONE __WEFT_NAME(__short_as_, )(short bits) { return __WEFT_FROM_BITS(bits); }
__WEFT_FUNCTION __WEFT_ONE __WEFT_NAME(__ushort_as_, )(unsigned short bits) {
  return __WEFT_FROM_BITS(bits);
}

#define __WEFT_PAIR(name, parameters, low, high) \
  __WEFT_FUNCTION __WEFT_TWO name parameters { return __WEFT_TWO(low, high); }

__WEFT_PAIR(__WEFT_NAME(make_, 2), (__WEFT_ONE a, __WEFT_ONE b), a, b)
__WEFT_PAIR(__WEFT_NAME(__halves2, 2), (__WEFT_ONE a, __WEFT_ONE b), a, b)
__WEFT_PAIR(__WEFT_DUPLICATE, (__WEFT_ONE a), a, a)
__WEFT_PAIR(__WEFT_NAME(__float2, 2_rn), (float a), __WEFT_NARROW(a), __WEFT_NARROW(a))
__WEFT_PAIR(__WEFT_NAME(__floats2, 2_rn), (float a, float b), __WEFT_NARROW(a), __WEFT_NARROW(b))
__WEFT_PAIR(__WEFT_NAME(__float22, 2_rn), (float2 a), __WEFT_NARROW(a.x), __WEFT_NARROW(a.y))
__WEFT_PAIR(__WEFT_NAME(__low2, 2), (__WEFT_TWO a), a.x, a.x)
__WEFT_PAIR(__WEFT_NAME(__high2, 2), (__WEFT_TWO a), a.y, a.y)
__WEFT_PAIR(__WEFT_NAME(__lows2, 2), (__WEFT_TWO a, __WEFT_TWO b), a.x, b.x)
__WEFT_PAIR(__WEFT_NAME(__highs2, 2), (__WEFT_TWO a, __WEFT_TWO b), a.y, b.y)
__WEFT_PAIR(__lowhigh2highlow, (__WEFT_TWO a), a.y, a.x)

__WEFT_FUNCTION __WEFT_ONE __WEFT_NAME(__low2, )(__WEFT_TWO a) { return a.x; }
__WEFT_FUNCTION __WEFT_ONE __WEFT_NAME(__high2, )(__WEFT_TWO a) { return a.y; }
__WEFT_FUNCTION float __low2float(__WEFT_TWO a) { return __WEFT_WIDEN(a.x); }
__WEFT_FUNCTION float __high2float(__WEFT_TWO a) { return __WEFT_WIDEN(a.y); }
__WEFT_FUNCTION float2 __WEFT_NAME(__, 22float2)(__WEFT_TWO a) {
  return {__WEFT_WIDEN(a.x), __WEFT_WIDEN(a.y)};
}
