// How a warp's lanes share a matrix.
#pragma once

#include "../cuda_bf16.h"

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

namespace precision {
struct tf32;
}

enum layout_t { mem_row_major, mem_col_major };

}  // namespace wmma
}  // namespace nvcuda

namespace __weft {

// A fragment holds an Element as Stored, and products are summed as Number. `k` is the length of
// the sums, and a lane holds a `run` of neighbours along them.
template <class Element>
struct ElementTraits;

#define __WEFT_MATRIX_ELEMENT(Element, StoredType, NumberType, length, neighbours, as_number) \
  template <>                                                                                 \
  struct ElementTraits<Element> {                                                             \
    using Stored = StoredType;                                                                \
    using Number = NumberType;                                                                \
    static constexpr int k = length, run = neighbours;                                        \
    static __WEFT_DEVICE Number number(Stored x) { return as_number; }                        \
  };

__WEFT_MATRIX_ELEMENT(__half, __half, float, 16, 2, __half2float(x))
__WEFT_MATRIX_ELEMENT(__nv_bfloat16, __nv_bfloat16, float, 16, 2, __bfloat162float(x))
__WEFT_MATRIX_ELEMENT(nvcuda::wmma::precision::tf32, float, float, 8, 1,
                      __uint_as_float(__float_as_uint(x) & 0xffffe000))
__WEFT_MATRIX_ELEMENT(double, double, double, 4, 1, x)
__WEFT_MATRIX_ELEMENT(signed char, signed char, int, 16, 4, x)
__WEFT_MATRIX_ELEMENT(unsigned char, unsigned char, int, 16, 4, x)
// Only for accumulators.
__WEFT_MATRIX_ELEMENT(float, float, float, 0, 0, x)
__WEFT_MATRIX_ELEMENT(int, int, int, 0, 0, x)

constexpr bool is_matrix_shape(int m, int n, int k) {
  return k == 16  ? m * n == 256 && (m == 8 || m == 16 || m == 32)
         : k == 8 ? m == 16 && n == 16
                  : k == 4 && m == 8 && n == 8;
}

struct Cell {
  __WEFT_DEVICE unsigned index(unsigned stride, bool by_rows) const {
    return by_rows ? row * stride + column : column * stride + row;
  }

  unsigned row, column;
};

// The matrix is cut into tiles of eight rows, counted downwards first. In each tile, four lanes
// share a row, and each holds a `run` of it.
__WEFT_DEVICE Cell cell_of(unsigned element, unsigned rows, unsigned run) {
  const unsigned tile = element / run;
  return {tile % (rows / 8) * 8 + lane() / 4,
          (tile / (rows / 8) * 4 + lane() % 4) * run + element % run};
}

}  // namespace __weft

namespace nvcuda {
namespace wmma {

template <class Use, int m, int n, int k, class Element, class Layout = void>
class fragment {
  using Traits = __weft::ElementTraits<Element>;
  static constexpr bool is_a = __is_same(Use, matrix_a);
  static constexpr bool is_b = __is_same(Use, matrix_b);
  static constexpr bool is_operand = is_a || is_b;

  static_assert(__weft::is_matrix_shape(m, n, k) && (!is_operand || k == Traits::k),
                "there is no fragment of this shape and type");
  static_assert(is_operand != __is_same(Layout, void),
                "matrix_a and matrix_b need a layout, and an accumulator has none");

 public:
  using element_type = Element;
  using storage_element_type = typename Traits::Stored;

  static constexpr int __distinct = (is_a ? m * k : is_b ? k * n : m * n) / warpSize;
  // On a GPU, an operand of half precision repeats its elements until it has sixteen.
  enum {
    num_elements = is_operand && __is_same(Element, __half) ? 16 : __distinct,
    num_storage_elements = num_elements
  };

  static constexpr int __run = is_operand ? Traits::run : 2;

  static __WEFT_DEVICE __weft::Cell __cell(unsigned element) {
    const __weft::Cell cell = __weft::cell_of(element % __distinct, is_b ? n : m, __run);
    return is_b ? __weft::Cell{cell.column, cell.row} : cell;
  }

  __align__(8) storage_element_type x[num_elements];
};

}  // namespace wmma
}  // namespace nvcuda
