// Integer functions whose form in libclc hides a simple pattern from the vectoriser.

#include "overloads.h"

// Operands outside 24 bits may give any result, so nothing is masked and an index keeps its stride.
#define FAST_MULTIPLY(T, N)                                                               \
  BUILTIN T##N mul24(T##N x, T##N y) { return as_##T##N(as_uint##N(x) * as_uint##N(y)); } \
  BUILTIN T##N mad24(T##N x, T##N y, T##N z) {                                            \
    return as_##T##N(as_uint##N(x) * as_uint##N(y) + as_uint##N(z));                      \
  }
EACH_LENGTH(FAST_MULTIPLY, int)
EACH_LENGTH(FAST_MULTIPLY, uint)

#define SIGN_TEST(name, assign, T, N)                                \
  BUILTIN int name(T##N x) {                                         \
    T signs = x[0];                                                  \
    _Pragma("unroll") for (int i = 1; i < N; ++i) signs assign x[i]; \
    return signs < 0;                                                \
  }
#define SIGN_TESTS(T) EACH_VECTOR(SIGN_TEST, any, |=, T) EACH_VECTOR(SIGN_TEST, all, &=, T)
SIGN_TESTS(char)
SIGN_TESTS(short)
SIGN_TESTS(int)
SIGN_TESTS(long)
