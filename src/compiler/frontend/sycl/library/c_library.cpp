// The functions of the host's C library, beyond real mathematics, that SYCL's kernels may call.
// This is compiled for the device, and linked into the programs that need it.

#include "complex.hpp"

using Size = __SIZE_TYPE__;

extern "C" {

void __weft_assert_failed(const char* expression, const char* file, int line, const char* function);
[[noreturn]] void __weft_trap();

[[noreturn]] void __assert_fail(const char* expression, const char* file, unsigned line,
                                const char* function) {
  __weft_assert_failed(expression, file, static_cast<int>(line), function);
  __weft_trap();
}

int memcmp(const void* left, const void* right, Size bytes) {
  for (Size at = 0; at < bytes; ++at) {
    const int difference =
        static_cast<const unsigned char*>(left)[at] - static_cast<const unsigned char*>(right)[at];
    if (difference != 0) return difference;
  }
  return 0;
}

Size strlen(const char* text) {
  Size length = 0;
  while (text[length] != '\0') ++length;
  return length;
}

int strcmp(const char* left, const char* right) { return memcmp(left, right, strlen(left) + 1); }

#define UNARY(Real, name, suffix) \
  _Complex Real c##name##suffix(_Complex Real z) { return Complex<Real>(z).name(); }

#define COMPLEX_FUNCTIONS(Real, suffix, mode)                                                      \
  _Complex Real __mul##mode##3(Real a, Real b, Real c, Real d) {                                   \
    return Complex(a, b).times({c, d});                                                            \
  }                                                                                                \
  _Complex Real __div##mode##3(Real a, Real b, Real c, Real d) {                                   \
    return Complex(a, b).over({c, d});                                                             \
  }                                                                                                \
  _Complex Real cpow##suffix(_Complex Real z, _Complex Real w) { return Complex<Real>(z).pow(w); } \
  Real cabs##suffix(_Complex Real z) { return Complex<Real>(z).abs(); }                            \
  Real carg##suffix(_Complex Real z) { return Complex<Real>(z).arg(); }                            \
  UNARY(Real, proj, suffix)                                                                        \
  UNARY(Real, sqrt, suffix)                                                                        \
  UNARY(Real, exp, suffix)                                                                         \
  UNARY(Real, log, suffix)                                                                         \
  UNARY(Real, sin, suffix)                                                                         \
  UNARY(Real, cos, suffix)                                                                         \
  UNARY(Real, tan, suffix)                                                                         \
  UNARY(Real, sinh, suffix)                                                                        \
  UNARY(Real, cosh, suffix)                                                                        \
  UNARY(Real, tanh, suffix)                                                                        \
  UNARY(Real, asin, suffix)                                                                        \
  UNARY(Real, acos, suffix)                                                                        \
  UNARY(Real, atan, suffix)                                                                        \
  UNARY(Real, asinh, suffix)                                                                       \
  UNARY(Real, acosh, suffix)                                                                       \
  UNARY(Real, atanh, suffix)

COMPLEX_FUNCTIONS(float, f, sc)
COMPLEX_FUNCTIONS(double, , dc)
}
