#include "math/dense/matmul.hpp"

#include <array>
#include <memory>
#include <optional>

#include "math/dense/gelu.hpp"
#include "math/dense/level3.hpp"
#include "math/dense/sharing.hpp"

namespace weft::math::dense {
namespace {

/// An input is converted once for each tile that uses it, which at this side is a few per cent of
/// the arithmetic.
constexpr Index tile_side = 768;
constexpr Index tile_depth = 384;

/// Cuts a range into even pieces that are no longer than `limit`, a multiple of the grain.
template <class Visit>
void for_each_piece(Range range, Index limit, const Visit& visit) {
  const Index pieces = (range.count + limit - 1) / limit;
  for (Index piece = 0; piece < pieces; ++piece) {
    const Range share = share_of(range.count, piece, pieces);
    visit(Range{range.first + share.first, share.count});
  }
}

Operand block_of(const Operand& operand, Range rows, Range columns) {
  return operand.block(rows.first, columns.first, rows.count, columns.count);
}

template <class T>
struct GemmInput {
  Op op;
  Matrix<T> matrix;
};

/// The operand as gemm can take it where it lies, if it can.
template <class T>
std::optional<GemmInput<T>> in_place(const Operand& x) {
  T* const data = static_cast<T*>(x.data);
  const bool conjugates = Complex<T> && x.is_conjugated;
  const auto is_stride = [](Index step, Index length) {
    return step >= std::max<Index>(length, 1) && step <= longest_side;
  };
  if (x.type != type_of<T>) {
    return std::nullopt;
  }
  if (x.row_step == 1 && is_stride(x.column_step, x.rows) && !conjugates) {
    return {{Op::none, {data, x.rows, x.columns, x.column_step}}};
  }
  if (x.column_step == 1 && is_stride(x.row_step, x.columns)) {
    return {{conjugates ? Op::adjoint : Op::transpose, {data, x.columns, x.rows, x.row_step}}};
  }
  return std::nullopt;
}

/// Memory for one matrix at a time.
template <class T>
class Scratch {
 public:
  Matrix<T> matrix(Index rows, Index columns) {
    if (rows * columns > size_) {
      size_ = rows * columns;
      values_ = std::make_unique_for_overwrite<T[]>(size_);
    }
    return {values_.get(), rows, columns, rows};
  }

  /// Converts the operand if it must, in the order in which it is stored.
  GemmInput<T> input(const Operand& x) {
    if (const std::optional<GemmInput<T>> found = in_place<T>(x)) {
      return *found;
    }
    const Op op = x.row_step != 1 && x.column_step == 1 ? Op::transpose : Op::none;
    const Operand stored = x.with(op);
    const Matrix<T> converted = matrix(stored.rows, stored.columns);
    load(stored, converted);
    return {op, converted};
  }

 private:
  std::unique_ptr<T[]> values_;
  Index size_ = 0;
};

template <class T>
T value_of(const Factor& factor) {
  if constexpr (Complex<T>) {
    return T(factor.value);
  } else {
    return T(factor.value.real());
  }
}

bool is_zero(const Factor& factor) { return factor.rows.data == nullptr && factor.value == 0.0; }

/// Some rows of one column.
template <class T>
class Strip {
 public:
  explicit Strip(Range rows) : rows_(rows) {}

  T& operator[](Index index) { return values_[index]; }

  void read(const Operand& from, Index column = 0) {
    load(block_of(from, rows_, {column, 1}), Matrix<T>{values_.data(), rows_.count, 1, 0});
  }

  void read(const Factor& factor) {
    if (factor.rows.data != nullptr) {
      read(factor.rows);
    } else {
      std::fill_n(values_.data(), rows_.count, value_of<T>(factor));
    }
  }

 private:
  Range rows_;
  std::array<T, tile_side> values_;
};

template <class T>
void write_strip(const T* values, Range rows, Index column, const Operand& to) {
  store<T>({values, rows.count, 1, 0}, block_of(to, rows, {column, 1}));
}

template <class T>
void activate(const Epilogue& epilogue, Range rows, Index column, T* values) {
  const Operand& saved = epilogue.saved;
  const auto signs = [&] {
    return static_cast<std::uint8_t*>(saved.data) + column * saved.column_step + rows.first / 8;
  };
  switch (epilogue.activation) {
    case Activation::none:
      break;
    case Activation::relu:
      if (saved.data != nullptr) {
        std::fill_n(signs(), (rows.count + 7) / 8, 0);
        for (Index i = 0; i < rows.count; ++i) {
          signs()[i / 8] |= (values[i] > 0 ? 1 : 0) << i % 8;
        }
      }
      std::for_each_n(values, rows.count, [](T& x) { x = std::max<T>(x, 0); });
      break;
    case Activation::gelu:
      if (saved.data != nullptr) {
        write_strip(values, rows, column, saved);
      }
      std::for_each_n(values, rows.count, [](T& x) { x *= Gelu<T>::gate(x); });
      break;
    case Activation::relu_slope:
      for (Index i = 0; i < rows.count; ++i) {
        values[i] = (signs()[i / 8] >> i % 8 & 1) != 0 ? values[i] : 0;
      }
      break;
    case Activation::gelu_slope: {
      Strip<T> inputs(rows);
      inputs.read(saved, column);
      for (Index i = 0; i < rows.count; ++i) {
        values[i] *= Gelu<T>::slope(inputs[i]);
      }
    }
  }
}

/// sums += a b, with each sum rounded to half after each term.
template <class T>
void add_product_in_halves(GemmInput<T> a, GemmInput<T> b, Index depth, Matrix<T> sums) {
  const auto at = [](GemmInput<T> x, Index row, Index column) {
    return x.op == Op::none ? x.matrix(row, column) : x.matrix(column, row);
  };
  for (Index j = 0; j < sums.columns; ++j) {
    for (Index k = 0; k < depth; ++k) {
      for (Index i = 0; i < sums.rows; ++i) {
        sums(i, j) = Half(std::real(sums(i, j) + at(a, i, k) * at(b, k, j)));
      }
    }
  }
}

/// One thread's work, and the memory that it takes.
template <class T>
class TileMaker {
 public:
  explicit TileMaker(const Matmul& matmul) : matmul_(matmul) {}

  void make(Range rows, Range columns) {
    const Matrix<T> tile = sums_.matrix(rows.count, columns.count);
    const bool multiplies = matmul_.a.columns > 0 && !is_zero(matmul_.alpha);
    const bool sums_halves = matmul_.arithmetic == Type::f16;
    if (!multiplies || sums_halves) {
      std::fill_n(tile.data, rows.count * columns.count, T(0));
    }
    if (multiplies) {
      for_each_piece({0, matmul_.a.columns}, tile_depth, [&](Range depth) {
        const GemmInput<T> a = left_.input(block_of(matmul_.a, rows, depth));
        const GemmInput<T> b = right_.input(block_of(matmul_.b, depth, columns));
        if (sums_halves) {
          add_product_in_halves(a, b, depth.count, tile);
        } else {
          gemm(a.op, b.op, 1, a.matrix, b.matrix, depth.first == 0 ? 0 : 1, tile);
        }
      });
    }
    finish(tile, rows, columns);
  }

 private:
  void finish(Matrix<T> tile, Range rows, Range columns) const {
    const Epilogue& epilogue = matmul_.epilogue;
    Strip<T> alpha(rows);
    Strip<T> beta(rows);
    Strip<T> bias(rows);
    Strip<T> c(rows);
    alpha.read(matmul_.alpha);
    beta.read(matmul_.beta);
    bias.read(Factor{0, epilogue.bias});
    for (Index column = columns.first; column < columns.end(); ++column) {
      T* const values = &tile(0, column - columns.first);
      for (Index i = 0; i < rows.count; ++i) {
        values[i] = alpha[i] * values[i] + bias[i];
      }
      if (!is_zero(matmul_.beta)) {
        c.read(matmul_.c, column);
        for (Index i = 0; i < rows.count; ++i) {
          values[i] += beta[i] == T(0) ? T(0) : beta[i] * c[i];
        }
      }
      if constexpr (!Complex<T>) {
        activate(epilogue, rows, column, values);
      }
      write_strip(values, rows, column, matmul_.d);
    }
  }

  const Matmul& matmul_;
  Scratch<T> left_;
  Scratch<T> right_;
  Scratch<T> sums_;
};

/// Leaves the whole of it to gemm if there is nothing to convert or to add, and says whether it
/// did.
template <class T>
bool run_as_gemm(const Matmul& matmul) {
  const auto& [arithmetic, alpha, a, b, beta, c, d, epilogue] = matmul;
  const bool c_is_d = c.data == d.data && c.type == d.type && c.row_step == d.row_step &&
                      c.column_step == d.column_step;
  if (alpha.rows.data != nullptr || beta.rows.data != nullptr || epilogue.bias.data != nullptr ||
      epilogue.activation != Activation::none || !(c_is_d || is_zero(beta))) {
    return false;
  }
  // A result that is stored by rows is the product of the transposes, the other way round.
  const std::optional<GemmInput<T>> result = in_place<T>(d);
  const bool is_by_rows = result && result->op != Op::none;
  const auto left = in_place<T>(is_by_rows ? b.with(Op::transpose) : a);
  const auto right = in_place<T>(is_by_rows ? a.with(Op::transpose) : b);
  if (!result || !left || !right) {
    return false;
  }
  gemm(left->op, right->op, value_of<T>(alpha), left->matrix, right->matrix, value_of<T>(beta),
       result->matrix);
  return true;
}

template <class T>
void run_in(const Matmul& matmul) {
  if (run_as_gemm<T>(matmul)) {
    return;
  }
  share_blocks(matmul.d.rows, matmul.d.columns, matmul.time(), [&](Range height, Range width) {
    TileMaker<T> maker(matmul);
    for_each_piece(width, tile_side, [&](Range columns) {
      for_each_piece(height, tile_side, [&](Range rows) { maker.make(rows, columns); });
    });
  });
}

void sum_rows(const Operand& matrix, const Operand& result) {
  share_range(matrix.rows, time_of_pass<double>(1.0 * matrix.rows * matrix.columns),
              [&](Range all) {
                for_each_piece(all, tile_side, [&](Range rows) {
                  std::array<double, tile_side> sums{};
                  Strip<double> values(rows);
                  for (Index column = 0; column < matrix.columns; ++column) {
                    values.read(matrix, column);
                    for (Index i = 0; i < rows.count; ++i) {
                      sums[i] += values[i];
                    }
                  }
                  write_strip(sums.data(), rows, 0, result);
                });
              });
}

}  // namespace

Time Matmul::time() const {
  return with_type(arithmetic,
                   [&]<class T>(T) { return time_of_product<T>(d.rows, d.columns, a.columns); });
}

void Matmul::run() const {
  with_type(arithmetic, [&]<class T>(T) {
    if constexpr (!std::is_integral_v<T>) {
      run_in<Wide<T>>(*this);
    }
  });
  if (const Summed summed = epilogue.summed; summed != Summed::nothing) {
    sum_rows(summed == Summed::a   ? a
             : summed == Summed::b ? b.with(Op::transpose)
                                   : d,
             epilogue.sums);
  }
}

}  // namespace weft::math::dense
