// Warp matrix functions.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/fragment.h"

namespace __weft {

template <class Use, class Layout, int m, int n, int k, class Element, class Stored>
__WEFT_DEVICE void load_fragment(nvcuda::wmma::fragment<Use, m, n, k, Element, Layout>& part,
                                 const Stored* matrix, unsigned stride, bool by_rows) {
#pragma unroll
  for (int i = 0; i < part.num_elements; ++i)
    part.x[i] = matrix[part.__cell(i).index(stride, by_rows)];
}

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

__WEFT_DEVICE float finish_sum(float sum, float addend, bool saturate) {
  const float total = sum + addend;
  return !saturate ? total : total != total ? 0 : fminf(fmaxf(total, -__FLT_MAX__), __FLT_MAX__);
}
__WEFT_DEVICE double finish_sum(double sum, double addend, bool) { return sum + addend; }
__WEFT_DEVICE int finish_sum(int sum, int addend, bool saturate) {
  return saturate ? __builtin_elementwise_add_sat(sum, addend)
                  : static_cast<int>(0U + sum + addend);
}

template <class Number>
__WEFT_DEVICE void store_sum(Number& to, Number sum, bool) {
  to = sum;
}
__WEFT_DEVICE void store_sum(__half& to, float sum, bool saturate) {
  to = __float2half(saturate ? fminf(fmaxf(sum, -65504), 65504) : sum);
}

}  // namespace __weft

namespace nvcuda {
namespace wmma {

// It rounds halves away from zero.
__WEFT_DEVICE float __float_to_tf32(float x) {
  return __builtin_isfinite(x) ? __uint_as_float((__float_as_uint(x) + 0x1000) & 0xffffe000) : x;
}

template <class Use, int m, int n, int k, class Element, class Layout>
__WEFT_DEVICE void fill_fragment(fragment<Use, m, n, k, Element, Layout>& part,
                                 const typename __weft::ElementTraits<Element>::Stored& value) {
#pragma unroll
  for (int i = 0; i < part.num_elements; ++i) part.x[i] = value;
}

template <class Use, int m, int n, int k, class Element, class Layout>
__WEFT_DEVICE void load_matrix_sync(fragment<Use, m, n, k, Element, Layout>& part,
                                    const typename __weft::ElementTraits<Element>::Stored* matrix,
                                    unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator needs a layout");
  __syncwarp();
  __weft::load_fragment(part, matrix, stride, __is_same(Layout, row_major));
}

template <int m, int n, int k, class Element>
__WEFT_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, Element>& part,
                                    const Element* matrix, unsigned stride, layout_t layout) {
  __syncwarp();
  __weft::load_fragment(part, matrix, stride, layout == mem_row_major);
}

template <int m, int n, int k, class Element>
__WEFT_DEVICE void store_matrix_sync(Element* matrix,
                                     const fragment<accumulator, m, n, k, Element>& part,
                                     unsigned stride, layout_t layout) {
  __syncwarp();
#pragma unroll
  for (int i = 0; i < part.num_elements; ++i) {
    matrix[part.__cell(i).index(stride, layout == mem_row_major)] = part.x[i];
  }
  __syncwarp();
}

// Shuffles would take dozens of exchanges. Through memory, it takes two barriers.
template <int m, int n, int k, class Result, class Addend, class Element, class LayoutA,
          class LayoutB>
__WEFT_DEVICE void mma_sync(fragment<accumulator, m, n, k, Result>& d,
                            const fragment<matrix_a, m, n, k, Element, LayoutA>& a,
                            const fragment<matrix_b, m, n, k, Element, LayoutB>& b,
                            const fragment<accumulator, m, n, k, Addend>& c,
                            bool saturate = false) {
  using Number = typename __weft::ElementTraits<Element>::Number;
  static_assert(__is_same(Number, typename __weft::ElementTraits<Result>::Number) &&
                    __is_same(Number, typename __weft::ElementTraits<Addend>::Number),
                "this accumulator's type does not go with that of the matrices");
  Number* const columns_of_a = static_cast<Number*>(__weft::room_for_operands());
  Number* const rows_of_b = columns_of_a + m * k;
  __weft::lay_out(a, columns_of_a, m, false);
  __weft::lay_out(b, rows_of_b, n, true);
  __syncwarp();

  constexpr int count = m * n / warpSize;
  Number sums[count] = {};
#pragma nounroll
  for (int step = 0; step < k; ++step) {
#pragma unroll
    for (int i = 0; i < count; ++i) {
      const __weft::Cell cell = d.__cell(i);
      sums[i] += columns_of_a[step * m + cell.row] * rows_of_b[step * n + cell.column];
    }
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const Number addend = __weft::ElementTraits<Addend>::number(c.x[i]);
    __weft::store_sum(d.x[i], __weft::finish_sum(sums[i], addend, saturate), saturate);
  }
  __syncwarp();
}

}  // namespace wmma
}  // namespace nvcuda
#endif

#endif
