#pragma once

#include <span>

namespace weft::test {

struct MathFunction {
  /// In OpenCL C, of `x` and `y` of type T, and the int `n`. It may write to `t` and to the int
  /// `k`.
  const char* expression;
  long double (*reference)(long double x, long double y, int n);
  /// The specification's bound in ULPs. 0.5 means correctly rounded.
  double ulps;
  bool either_zero = false;
};

std::span<const MathFunction> math_functions();

}  // namespace weft::test
