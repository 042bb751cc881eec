// Moves and conversions for cl_khr_fp16.

#include "half.h"

#define LOAD(space, N)                                        \
  BUILTIN half##N vload##N(size_t offset, const space half* p) ELEMENTWISE(half, N, p[N * offset + i])
#define STORE(space, N)                                                  \
  BUILTIN void vstore##N(half##N x, size_t offset, space half* p) {      \
    _Pragma("unroll") for (int i = 0; i < N; ++i) p[N * offset + i] = x[i]; \
  }
#define LOADS_AND_STORES(unused, N) LOAD(constant, N) EACH_SPACE(LOAD, N) EACH_SPACE(STORE, N)
EACH_VECTOR(LOADS_AND_STORES, )

#define COPY(to, from, N)                                                                         \
  BUILTIN event_t async_work_group_copy(to half##N* target, const from half##N* source,           \
                                        size_t count, event_t event) {                            \
    return async_work_group_copy((to short##N*)target, (const from short##N*)source, count, event); \
  }                                                                                               \
  BUILTIN event_t async_work_group_strided_copy(to half##N* target, const from half##N* source,   \
                                                size_t count, size_t stride, event_t event) {     \
    return async_work_group_strided_copy((to short##N*)target, (const from short##N*)source,      \
                                         count, stride, event);                                   \
  }
#define COPIES(unused, N)                                   \
  COPY(local, global, N)                                    \
  COPY(global, local, N)                                    \
  BUILTIN void prefetch(const global half##N* p, size_t count) { \
    prefetch((const global short##N*)p, count);             \
  }
EACH_LENGTH(COPIES, )

#define SHUFFLE(M, N)                                                                  \
  BUILTIN half##N shuffle(half##M x, ushort##N mask) {                                 \
    return AS(half##N, shuffle(AS(short##M, x), mask));                                \
  }                                                                                    \
  BUILTIN half##N shuffle2(half##M x, half##M y, ushort##N mask) {                     \
    return AS(half##N, shuffle2(AS(short##M, x), AS(short##M, y), mask));              \
  }
#define SHUFFLES(M) SHUFFLE(M, 2) SHUFFLE(M, 4) SHUFFLE(M, 8) SHUFFLE(M, 16)
SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)

#define EACH_MODE(F, ...) \
  F(, __VA_ARGS__) F(_rte, __VA_ARGS__) F(_rtz, __VA_ARGS__) F(_rtp, __VA_ARGS__) F(_rtn, __VA_ARGS__)
#define EACH_INTEGER(F) F(char) F(uchar) F(short) F(ushort) F(int) F(uint) F(long) F(ulong)

#define FROM_HALF(suffix, To, N) \
  BUILTIN To##N convert_##To##N##suffix(half##N x) { return convert_##To##N##suffix(widen(x)); }
#define FROM_HALVES(mode, To) EACH_LENGTH(FROM_HALF, mode, To)
#define SATURATED_FROM_HALVES(mode, To) EACH_LENGTH(FROM_HALF, _sat##mode, To)
#define TO_INTEGER(To) EACH_MODE(FROM_HALVES, To) EACH_MODE(SATURATED_FROM_HALVES, To)
EACH_INTEGER(TO_INTEGER)
EACH_MODE(FROM_HALVES, float)
EACH_MODE(FROM_HALVES, double)

#define DIRECTED(mode, Real)              \
  HELPER half to_half##mode(Real x) {     \
    half rounded;                         \
    vstore_half##mode(x, 0, &rounded);    \
    return rounded;                       \
  }
#define ROUNDINGS(Real)                          \
  HELPER half to_half(Real x) { return x; }      \
  HELPER half to_half_rte(Real x) { return x; }  \
  DIRECTED(_rtz, Real) DIRECTED(_rtp, Real) DIRECTED(_rtn, Real)
ROUNDINGS(float)
ROUNDINGS(double)

// An integer that a float cannot hold is far beyond a half.
#define TO_HALF(mode, From, Real)                                                    \
  BUILTIN half convert_half##mode(From x) { return to_half##mode((Real)x); }         \
  EACH_VECTOR(TO_HALVES, mode, From)
#define TO_HALVES(mode, From, N) \
  BUILTIN half##N convert_half##N##mode(From##N x) ELEMENTWISE(half, N, convert_half##mode(x[i]))
#define THROUGH_FLOAT(From) EACH_MODE(TO_HALF, From, float)
EACH_INTEGER(THROUGH_FLOAT)
THROUGH_FLOAT(half)
THROUGH_FLOAT(float)
EACH_MODE(TO_HALF, double, double)
