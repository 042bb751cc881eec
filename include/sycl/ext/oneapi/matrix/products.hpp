// How a warp's lanes share a matrix, and two ways for them to multiply. The layout is that of
// NVIDIA's tensor cores, as in CUDA's headers, and so is the function that the compiler replaces.
#pragma once

#include <sycl/library/collectives.hpp>
#include <sycl/types/scalars.hpp>

// The compiler's library knows the types by these names.
struct __half;
struct __nv_bfloat16;
namespace nvcuda::wmma::precision {
struct tf32;
}

#ifdef __SYCL_DEVICE_ONLY__
#define __WEFT_UNROLL _Pragma("unroll")
#else
#define __WEFT_UNROLL
#endif

namespace sycl::detail {

/// An element is held as `Stored`, and products are summed as `Number`. `k` is the length of the
/// sums, and a lane holds a `run` of neighbours along them.
template <class Name>
struct Operand;

#define __WEFT_OPERAND(Name, StoredType, NumberType, length, neighbours, as_number) \
  template <>                                                                       \
  struct Operand<Name> {                                                            \
    using Stored = StoredType;                                                      \
    using Number = NumberType;                                                      \
    static constexpr unsigned k = length, run = neighbours;                         \
    static __WEFT_THIN Number number(Stored x) { return as_number; }                \
  };
__WEFT_OPERAND(::__half, std::uint16_t, float, 16, 2, sycl::bit_cast<half>(x))
__WEFT_OPERAND(::__nv_bfloat16, std::uint16_t, float, 16, 2,
               sycl::bit_cast<float>(unsigned{x} << 16))
__WEFT_OPERAND(::nvcuda::wmma::precision::tf32, unsigned, float, 8, 1,
               sycl::bit_cast<float>(x & 0xffffe000))
__WEFT_OPERAND(double, double, double, 4, 1, x)
__WEFT_OPERAND(signed char, signed char, int, 16, 4, x)
__WEFT_OPERAND(unsigned char, unsigned char, int, 16, 4, x)
#undef __WEFT_OPERAND

struct Cell {
  unsigned row, column;
};

/// A matrix is cut into tiles of eight rows, counted downwards first. In each tile, four lanes
/// share a row, and each holds a `Run` of it.
template <unsigned Rows, unsigned Run>
struct Tiles {
  static __WEFT_THIN Cell cell_of(unsigned element) {
    const unsigned lane = this_sub_group().get_local_linear_id();
    const unsigned tile = element / Run;
    return {tile % (Rows / 8) * 8 + lane / 4,
            (tile / (Rows / 8) * 4 + lane % 4) * Run + element % Run};
  }
  static __WEFT_THIN unsigned lane_of(Cell cell) {
    return cell.row % 8 * 4 + cell.column / Run % 4;
  }
  static __WEFT_THIN unsigned element_of(Cell cell) {
    return (cell.column / (4 * Run) * (Rows / 8) + cell.row / 8) * Run + cell.column % Run;
  }
};

}  // namespace sycl::detail

namespace __weft {

/// Adds the product of `rows` by k and k by 8 to `sums`. The compiler puts a tensor core's
/// instruction in its place, where the GPU has one for that type.
template <class Element, int rows>
__WEFT_THIN void multiply_tiles(const void* a, const void* b, void* sums) {
  using namespace sycl::detail;
  using Kind = Operand<Element>;
  const auto fetch = [](auto tiles, const void* elements, unsigned element, Cell cell) {
    const auto own = static_cast<const typename Kind::Stored*>(elements)[element];
    return Kind::number(shuffle(this_sub_group(), own, tiles.lane_of(cell)));
  };
  constexpr Tiles<rows, Kind::run> of_a;
  constexpr Tiles<8, Kind::run> of_b;
  __WEFT_UNROLL
  for (unsigned step = 0; step < Kind::k; ++step) {
    __WEFT_UNROLL
    for (unsigned i = 0; i < rows / 4; ++i) {
      const Cell cell = Tiles<rows, 2>::cell_of(i);
      static_cast<typename Kind::Number*>(sums)[i] +=
          fetch(of_a, a, of_a.element_of({i / 2 * 8, step}), {cell.row, step}) *
          fetch(of_b, b, of_b.element_of({0, step}), {cell.column, step});
    }
  }
}

}  // namespace __weft

namespace sycl::detail {

/// A lane's elements of `Rows` rows, from row `first`, of an operand that has `Height` of them.
template <class Kind, unsigned Rows, unsigned Height>
struct Band {
  template <class T>
  __WEFT_THIN Band(const T* whole, unsigned first) {
    constexpr unsigned together = Rows / 8 * Kind::run;
    __WEFT_UNROLL
    for (unsigned i = 0; i < Rows * Kind::k / sub_group_lanes; ++i) {
      elements[i] = sycl::bit_cast<typename Kind::Stored>(
          whole[i / together * together * Height / Rows + first / 8 * Kind::run + i % together]);
    }
  }

  alignas(8) typename Kind::Stored elements[Rows * Kind::k / sub_group_lanes];
};

template <class Name, unsigned M, unsigned N, class T>
__WEFT_THIN void add_product_by_tiles(typename Operand<Name>::Number* sums, const T* a,
                                      const T* b) {
  constexpr unsigned rows = M < 16 ? 8 : 16;
  __WEFT_UNROLL
  for (unsigned column = 0; column < N; column += 8) {
    __WEFT_UNROLL
    for (unsigned row = 0; row < M; row += rows) {
      ::__weft::multiply_tiles<Name, rows>(Band<Operand<Name>, rows, M>(a, row).elements,
                                           Band<Operand<Name>, 8, N>(b, column).elements,
                                           sums + (column / 8 * M + row) / 4);
    }
  }
}

template <class Kind, unsigned Height, class T>
__WEFT_THIN void lay_out(const T* elements, typename Kind::Number* matrix) {
  __WEFT_UNROLL
  for (unsigned i = 0; i < Height * Kind::k / sub_group_lanes; ++i) {
    const Cell cell = Tiles<Height, Kind::run>::cell_of(i);
    matrix[cell.column * Height + cell.row] =
        Kind::number(sycl::bit_cast<typename Kind::Stored>(elements[i]));
  }
}

/// On a CPU, shuffles would take dozens of passes over the group. This takes two.
template <class Name, unsigned M, unsigned N, class T>
__WEFT_THIN void add_product_through_memory(typename Operand<Name>::Number* sums, const T* a,
                                            const T* b) {
  using Kind = Operand<Name>;
  using Number = typename Kind::Number;
  constexpr unsigned room = (M + N) * Kind::k;
  Number* const columns_of_a = scratch<Number, most_sub_groups * room, Kind>() +
                               this_sub_group().get_group_linear_id() * room;
  Number* const rows_of_b = columns_of_a + M * Kind::k;
  lay_out<Kind, M>(a, columns_of_a);
  lay_out<Kind, N>(b, rows_of_b);
  wait_for_all(this_sub_group());
  for (unsigned step = 0; step < Kind::k; ++step) {
    __WEFT_UNROLL
    for (unsigned i = 0; i < M * N / sub_group_lanes; ++i) {
      const Cell cell = Tiles<M, 2>::cell_of(i);
      sums[i] += columns_of_a[step * M + cell.row] * rows_of_b[step * N + cell.column];
    }
  }
  wait_for_all(this_sub_group());
}

}  // namespace sycl::detail
