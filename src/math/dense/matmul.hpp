#pragma once

#include "math/dense/operand.hpp"
#include "math/parallel.hpp"

namespace weft::math::dense {

/// One number, or if `rows` has data, a column with one for each row of the result.
struct Factor {
  std::complex<double> value;
  Operand rows;
};

enum class Activation : std::uint8_t {
  none,
  relu,
  gelu,        ///< In its approximation by tanh.
  relu_slope,  ///< These two multiply by the derivative at what the epilogue's `saved` holds.
  gelu_slope,
};

/// The matrix whose rows are summed for the gradient of a bias. For b it is the transpose.
enum class Summed : std::uint8_t { nothing, a, b, d };

/// What follows a product of real numbers. Operands with no data are left out.
struct Epilogue {
  Operand bias;  ///< A column.
  Activation activation = Activation::none;
  /// The activation's input. For ReLU it is bytes, each with the signs of eight rows.
  Operand saved;
  Summed summed = Summed::nothing;
  Operand sums;  ///< A column.
};

/// d = epilogue(alpha a b + beta c), in mixed types. It goes tile by tile, so that its memory is
/// bounded, and each result is rounded to the type of d only once.
struct Matmul {
  Type arithmetic;  ///< One of the types of BLAS, or f16, which is slow.
  Factor alpha;
  Operand a;
  Operand b;
  Factor beta;
  Operand c;  ///< It may be d itself.
  Operand d;
  Epilogue epilogue;

  [[nodiscard]] Time time() const;
  void run() const;
};

}  // namespace weft::math::dense
