// Warp matrix functions.
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/matrix_products.h"

namespace __weft {

// Neighbours in a fragment that lie along the matrix's own rows or columns. CUDA's rules for the
// address and the stride let them move as one word.
template <class Fragment,
          unsigned bytes = Fragment::__run * sizeof(typename Fragment::storage_element_type)>
struct alignas(bytes < 8 ? bytes : 8) Run {
  unsigned char data[bytes];
};

// In steps, so that only the first depends on the lane, and the last is a constant.
template <class Fragment, class Stored>
__WEFT_DEVICE Stored* place_of(int element, Stored* matrix, unsigned stride, bool by_rows) {
  const Cell first = Fragment::__cell(0), cell = Fragment::__cell(element);
  const unsigned down = cell.row - first.row, across = cell.column - first.column;
  return matrix + first.index(stride, by_rows) + (by_rows ? down : across) * stride +
         (by_rows ? across : down);
}

template <class Use, class Layout, int m, int n, int k, class Element, class Stored>
__WEFT_DEVICE void load_fragment(nvcuda::wmma::fragment<Use, m, n, k, Element, Layout>& part,
                                 const Stored* matrix, unsigned stride, bool by_rows) {
  using Fragment = nvcuda::wmma::fragment<Use, m, n, k, Element, Layout>;
  if (by_rows != __is_same(Use, nvcuda::wmma::matrix_b)) {
#pragma unroll
    for (int i = 0; i < part.num_elements; i += Fragment::__run) {
      const auto* from =
          reinterpret_cast<const Run<Fragment>*>(place_of<Fragment>(i, matrix, stride, by_rows));
      __builtin_memcpy(static_cast<void*>(part.x + i), from, sizeof *from);
    }
    return;
  }
#pragma unroll
  for (int i = 0; i < part.num_elements; ++i)
    part.x[i] = *place_of<Fragment>(i, matrix, stride, by_rows);
}

template <class Fragment, class Stored>
__WEFT_DEVICE void store_fragment(Stored* matrix, const Fragment& part, unsigned stride,
                                  bool by_rows) {
  if (by_rows) {
#pragma unroll
    for (int i = 0; i < part.num_elements; i += Fragment::__run) {
      auto* to = reinterpret_cast<Run<Fragment>*>(place_of<Fragment>(i, matrix, stride, by_rows));
      __builtin_memcpy(to, part.x + i, sizeof *to);
    }
    return;
  }
#pragma unroll
  for (int i = 0; i < part.num_elements; ++i)
    *place_of<Fragment>(i, matrix, stride, by_rows) = part.x[i];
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
  __weft::store_fragment(matrix, part, stride, layout == mem_row_major);
  __syncwarp();
}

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
  // Tensor cores add to what they are given. A sum that saturates has to come after.
  const bool adds_first = __weft::multiplies_by_tiles() && !saturate;
  constexpr int count = m * n / warpSize;
  Number addends[count], sums[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    addends[i] = __weft::ElementTraits<Addend>::number(c.x[i]);
    sums[i] = adds_first ? addends[i] : 0;
  }
  if (__weft::multiplies_by_tiles()) {
    __weft::add_product_by_tiles<m, n, k>(sums, a, b);
  } else {
    __weft::add_product_through_memory<m, n, k>(sums, a, b);
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    __weft::store_sum(
        d.x[i], adds_first ? sums[i] : __weft::finish_sum(sums[i], addends[i], saturate), saturate);
  }
}

}  // namespace wmma
}  // namespace nvcuda
#endif

#endif
