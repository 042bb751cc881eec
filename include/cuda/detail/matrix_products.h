// Two ways for a warp to add the product of two fragments to the `sums` that each lane holds.
#pragma once

#include "fragment.h"

namespace __weft {

// On a GPU, the compiler makes this true.
__WEFT_DEVICE bool multiplies_by_tiles() { return false; }

// Where each warp lays out the operands of one product. The kernel is not charged for it.
constexpr int bytes_for_operands = (32 * 16 + 16 * 8) * 4;

__WEFT_DEVICE void* room_for_operands() {
  __shared__ __align__(64) unsigned char room[1024 / warpSize][bytes_for_operands];
  return room[rank_in_block() / warpSize];
}

template <class Fragment, class Number>
__WEFT_DEVICE void lay_out(const Fragment& part, Number* matrix, unsigned stride, bool by_rows) {
#pragma unroll
  for (int i = 0; i < Fragment::__distinct; ++i) {
    matrix[part.__cell(i).index(stride, by_rows)] =
        ElementTraits<typename Fragment::element_type>::number(part.x[i]);
  }
}

// On a CPU, shuffles would take dozens of exchanges. This takes two barriers.
template <int m, int n, int k, class Number, class A, class B>
__WEFT_DEVICE void add_product_through_memory(Number* sums, const A& a, const B& b) {
  Number* const columns_of_a = static_cast<Number*>(room_for_operands());
  Number* const rows_of_b = columns_of_a + m * k;
  lay_out(a, columns_of_a, m, false);
  lay_out(b, rows_of_b, n, true);
  __syncwarp();
#pragma nounroll
  for (int step = 0; step < k; ++step) {
#pragma unroll
    for (int i = 0; i < m * n / warpSize; ++i) {
      const Cell cell = cell_of(i, m, 2);
      sums[i] += columns_of_a[step * m + cell.row] * rows_of_b[step * n + cell.column];
    }
  }
  __syncwarp();
}

// Its operands are laid out as fragments of `rows` by k, k by 8, and `rows` by 8. The compiler puts
// a tensor core's instruction in its place, where the GPU has one for that Element.
template <class Element, int rows>
__WEFT_DEVICE void multiply_tiles(const void* a, const void* b, void* sums) {
  using Traits = ElementTraits<Element>;
  using Stored = typename Traits::Stored;
  constexpr int run = Traits::run;
#pragma unroll
  for (int step = 0; step < Traits::k; ++step) {
    const int half = step / (4 * run), holder = step / run % 4;
#pragma unroll
    for (int i = 0; i < rows / 4; ++i) {
      const Cell cell = cell_of(i, rows, 2);
      const Stored left =
          static_cast<const Stored*>(a)[(half * rows / 8 + i / 2) * run + step % run];
      const Stored right = static_cast<const Stored*>(b)[half * run + step % run];
      static_cast<typename Traits::Number*>(sums)[i] +=
          shuffle(all_lanes, Traits::number(left), cell.row % 8 * 4 + holder) *
          shuffle(all_lanes, Traits::number(right), cell.column * 4 + holder);
    }
  }
}

// The elements of `rows` rows, from row `first`, of an operand that has `height` of them.
template <int rows, int height, int k, class Fragment>
struct Band {
  __WEFT_DEVICE Band(const Fragment& whole, int first) {
    constexpr int together = rows / 8 * Fragment::__run;
#pragma unroll
    for (int i = 0; i < rows * k / warpSize; i += together) {
      __builtin_memcpy(static_cast<void*>(x + i),
                       whole.x + i * height / rows + first / 8 * Fragment::__run,
                       together * sizeof x[0]);
    }
  }

  __align__(8) typename Fragment::storage_element_type x[rows * k / warpSize];
};

template <int m, int n, int k, class Number, class A, class B>
__WEFT_DEVICE void add_product_by_tiles(Number* sums, const A& a, const B& b) {
  constexpr int rows = m < 16 ? 8 : 16;
#pragma unroll
  for (int column = 0; column < n; column += 8) {
#pragma unroll
    for (int row = 0; row < m; row += rows) {
      multiply_tiles<typename A::element_type, rows>(Band<rows, m, k, A>(a, row).x,
                                                     Band<8, n, k, B>(b, column).x,
                                                     sums + (column / 8 * m + row) / 4);
    }
  }
}

}  // namespace __weft
