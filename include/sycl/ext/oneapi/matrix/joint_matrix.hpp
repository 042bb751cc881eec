// A matrix that a sub-group holds, and what it can do with one.
#pragma once

#include <sycl/ext/oneapi/matrix/products.hpp>
#include <sycl/memory/multi_ptr.hpp>

namespace sycl::ext::oneapi {
class bfloat16;

namespace experimental::matrix {

enum class use { a, b, accumulator };
enum class layout { row_major, col_major, dynamic };

namespace precision {
class tf32;
}

}  // namespace experimental::matrix
}  // namespace sycl::ext::oneapi

namespace sycl::detail {

using MatrixUse = ext::oneapi::experimental::matrix::use;
using Tf32 = ext::oneapi::experimental::matrix::precision::tf32;

template <class T>
using MatrixElement = std::conditional_t<std::is_same_v<T, Tf32>, float, T>;

template <class T>
using OperandName =
    std::conditional_t<std::is_same_v<T, half>, ::__half,
                       std::conditional_t<std::is_same_v<T, ext::oneapi::bfloat16>, ::__nv_bfloat16,
                                          std::conditional_t<std::is_same_v<T, Tf32>,
                                                             ::nvcuda::wmma::precision::tf32, T>>>;

template <class T>
inline constexpr bool is_operand =
    is_one_of<T, half, ext::oneapi::bfloat16, Tf32, double, signed char, unsigned char>;

/// Whether products of `T` can go to or come from an accumulator of `Sum`.
template <class T, class Sum>
inline constexpr bool goes_with = std::is_same_v<Sum, typename Operand<OperandName<T>>::Number> ||
                                  (std::is_same_v<T, half> && std::is_same_v<Sum, half>);

constexpr bool is_product_shape(size_t m, size_t n, size_t k) {
  if (k == 16) return m * n == 256 && (m == 8 || m == 16 || m == 32);
  return k == 8 ? m == 16 && n == 16 : k == 4 && m == 8 && n == 8;
}

template <class T, MatrixUse Use>
constexpr unsigned run_of() {
  if constexpr (Use == MatrixUse::accumulator) {
    return 2;
  } else {
    static_assert(is_operand<T>,
                  "A and B must be of half, bfloat16, precision::tf32, double, int8_t or uint8_t");
    return Operand<OperandName<T>>::run;
  }
}

/// A lane's share of a matrix. B is laid out as its transpose.
template <class T, MatrixUse Use, size_t Rows, size_t Columns>
struct Share {
  static constexpr bool is_transposed = Use == MatrixUse::b;
  static constexpr unsigned count = Rows * Columns / sub_group_lanes;
  using Layout = Tiles<is_transposed ? Columns : Rows, run_of<T, Use>()>;

  static_assert(count != 0 && (is_transposed ? Columns : Rows) % 8 == 0 &&
                    (is_transposed ? Rows : Columns) % (4 * run_of<T, Use>()) == 0,
                "there is no joint_matrix of this shape and type");

  static __WEFT_THIN Cell turned(Cell cell) {
    return is_transposed ? Cell{cell.column, cell.row} : cell;
  }
  static __WEFT_THIN Cell cell_of(unsigned element) { return turned(Layout::cell_of(element)); }

  /// Calls `function(element, its index in memory)` for each.
  template <class Self, class Function>
  static __WEFT_THIN void visit(Self& self, size_t stride, bool by_rows, const Function& function) {
    __WEFT_UNROLL
    for (unsigned i = 0; i < count; ++i) {
      const Cell cell = cell_of(i);
      function(self.elements[i],
               by_rows ? cell.row * stride + cell.column : cell.column * stride + cell.row);
    }
  }

  __WEFT_THIN void load(const MatrixElement<T>* from, size_t stride, bool by_rows) {
    wait_for_all(this_sub_group());
    visit(*this, stride, by_rows, [&](auto& element, size_t at) { element = from[at]; });
  }

  __WEFT_THIN void store(MatrixElement<T>* to, size_t stride, bool by_rows) const {
    wait_for_all(this_sub_group());
    visit(*this, stride, by_rows, [&](const auto& element, size_t at) { to[at] = element; });
    wait_for_all(this_sub_group());
  }

  template <class Source>
  __WEFT_THIN void copy(const Source& source) {
    using Theirs = typename Source::Layout;
    __WEFT_UNROLL
    for (unsigned i = 0; i < count; ++i) {
      if constexpr (std::is_same_v<Theirs, Layout> && Source::is_transposed == is_transposed) {
        elements[i] = static_cast<MatrixElement<T>>(source.elements[i]);
      } else {
        // Which of its elements the holder must give differs from lane to lane, so it gives all.
        const Cell cell = Source::turned(cell_of(i));
        for (unsigned theirs = 0; theirs < count; ++theirs) {
          const auto given =
              shuffle(this_sub_group(), source.elements[theirs], Theirs::lane_of(cell));
          if (theirs == Theirs::element_of(cell))
            elements[i] = static_cast<MatrixElement<T>>(given);
        }
      }
    }
  }

  MatrixElement<T> elements[count];
};

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental::matrix {

template <class Group, class T, use Use, size_t Rows, size_t Cols, layout Layout = layout::dynamic>
struct joint_matrix {
  static_assert(std::is_same_v<Group, sub_group>, "a joint_matrix belongs to a sub_group");
  static_assert((Use == use::accumulator) == (Layout == layout::dynamic),
                "A and B need a layout, and an accumulator has none");

  joint_matrix() = default;
  joint_matrix(const joint_matrix&) = delete;
  joint_matrix& operator=(const joint_matrix&) = delete;

  sycl::detail::Share<T, Use, Rows, Cols> __share;
};

template <class Group, class T, use Use, size_t Rows, size_t Cols, layout Layout, class Function>
__WEFT_THIN void joint_matrix_apply(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                                    Function&& function) {
  __WEFT_UNROLL
  for (auto& element : matrix.__share.elements) function(element);
}

/// Calls `function` with the elements at each place of two matrices.
template <class Group, class T, class U, use Use, size_t Rows, size_t Cols, layout Layout,
          class Function>
__WEFT_THIN void joint_matrix_apply(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& one,
                                    joint_matrix<Group, U, Use, Rows, Cols, Layout>& other,
                                    Function&& function) {
  static_assert(sycl::detail::run_of<T, Use>() == sycl::detail::run_of<U, Use>(),
                "these operands are laid out differently: use joint_matrix_copy first");
  __WEFT_UNROLL
  for (unsigned i = 0; i < one.__share.count; ++i) {
    function(one.__share.elements[i], other.__share.elements[i]);
  }
}

template <class Group, class T, use Use, size_t Rows, size_t Cols, layout Layout, class Value>
__WEFT_THIN void joint_matrix_fill(Group g, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                                   Value value) {
  const auto stored = static_cast<sycl::detail::MatrixElement<T>>(value);
  joint_matrix_apply(g, matrix, [&](auto& element) { element = stored; });
}

template <class Group, class T, class Stored, size_t Rows, size_t Cols, access::address_space Space,
          access::decorated IsDecorated>
__WEFT_THIN void joint_matrix_load(Group,
                                   joint_matrix<Group, T, use::accumulator, Rows, Cols>& matrix,
                                   multi_ptr<Stored, Space, IsDecorated> from, size_t stride,
                                   layout order) {
  matrix.__share.load(from.get(), stride, order == layout::row_major);
}

template <class Group, class T, class Stored, size_t Rows, size_t Cols, use Use, layout Layout,
          access::address_space Space, access::decorated IsDecorated,
          std::enable_if_t<Layout != layout::dynamic, int> = 0>
__WEFT_THIN void joint_matrix_load(Group, joint_matrix<Group, T, Use, Rows, Cols, Layout>& matrix,
                                   multi_ptr<Stored, Space, IsDecorated> from, size_t stride) {
  matrix.__share.load(from.get(), stride, Layout == layout::row_major);
}

template <class Group, class T, class Stored, size_t Rows, size_t Cols, access::address_space Space,
          access::decorated IsDecorated>
__WEFT_THIN void joint_matrix_store(
    Group, const joint_matrix<Group, T, use::accumulator, Rows, Cols>& matrix,
    multi_ptr<Stored, Space, IsDecorated> to, size_t stride, layout order) {
  matrix.__share.store(to.get(), stride, order == layout::row_major);
}

template <class Group, class T1, class T2, size_t Rows, size_t Cols, use Use1, use Use2,
          layout Layout1, layout Layout2>
__WEFT_THIN void joint_matrix_copy(Group,
                                   const joint_matrix<Group, T1, Use1, Rows, Cols, Layout1>& from,
                                   joint_matrix<Group, T2, Use2, Rows, Cols, Layout2>& to) {
  to.__share.copy(from.__share);
}

template <class Group, class T, class Tc, class Td, size_t M, size_t K, size_t N, layout LayoutA,
          layout LayoutB>
__WEFT_THIN void joint_matrix_mad(Group, joint_matrix<Group, Td, use::accumulator, M, N>& d,
                                  const joint_matrix<Group, T, use::a, M, K, LayoutA>& a,
                                  const joint_matrix<Group, T, use::b, K, N, LayoutB>& b,
                                  const joint_matrix<Group, Tc, use::accumulator, M, N>& c) {
  using Name = sycl::detail::OperandName<T>;
  using Kind = sycl::detail::Operand<Name>;
  static_assert(K == Kind::k && sycl::detail::is_product_shape(M, N, K),
                "M, N and K must be 8, 8, 4 for double, 16, 16, 8 for tf32, and otherwise 16, 16, "
                "16 or 8, 32, 16 or 32, 8, 16");
  static_assert(sycl::detail::goes_with<T, Tc> && sycl::detail::goes_with<T, Td>,
                "this accumulator's type does not go with that of A and B");
  constexpr unsigned count = M * N / sycl::detail::sub_group_lanes;
  typename Kind::Number sums[count];
  __WEFT_UNROLL
  for (unsigned i = 0; i < count; ++i) sums[i] = c.__share.elements[i];
  if (sycl::detail::on_cpu()) {
    sycl::detail::add_product_through_memory<Name, M, N>(sums, a.__share.elements,
                                                         b.__share.elements);
  } else {
    sycl::detail::add_product_by_tiles<Name, M, N>(sums, a.__share.elements, b.__share.elements);
  }
  __WEFT_UNROLL
  for (unsigned i = 0; i < count; ++i) d.__share.elements[i] = static_cast<Td>(sums[i]);
}

/// To the nearest, and of two the even one.
__WEFT_THIN float round_to_tf32(float x) {
  const auto bits = sycl::bit_cast<std::uint32_t>(x);
  const std::uint32_t rounded = (bits + 0xfff + (bits >> 13 & 1)) & 0xffffe000;
  return __builtin_isnan(x) ? x : sycl::bit_cast<float>(rounded);
}

}  // namespace sycl::ext::oneapi::experimental::matrix
