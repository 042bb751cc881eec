// Which products of matrices there are. Every device has the same.
#pragma once

#include <sycl/ext/oneapi/architecture.hpp>
#include <sycl/ext/oneapi/matrix/joint_matrix.hpp>

namespace sycl::ext::oneapi::experimental {
namespace matrix {

template <architecture Architecture, class Ta, class Tb, class Tc, class Td = Tc, size_t Rows = 0,
          size_t Cols = 0, size_t Length = 0>
struct matrix_params {
  static_assert(Architecture == architecture::x86_64 || sycl::detail::family_of(Architecture) == 1,
                "Weft has matrices on CPUs and on NVIDIA's GPUs");
  static_assert(std::is_same_v<Ta, Tb> && sycl::detail::goes_with<Ta, Tc> &&
                    sycl::detail::goes_with<Ta, Td>,
                "there is no product of these types");

  static constexpr size_t K = sycl::detail::Operand<sycl::detail::OperandName<Ta>>::k;
  static constexpr size_t M = Rows != 0 ? Rows : K == 4 ? 8 : 16;
  static constexpr size_t N = Cols != 0 ? Cols : M;
  static_assert((Length == 0 || Length == K) && sycl::detail::is_product_shape(M, N, K),
                "there is no product of this shape");

  template <class Group, layout Layout>
  using joint_matrix_a = joint_matrix<Group, Ta, use::a, M, K, Layout>;
  template <class Group, layout Layout>
  using joint_matrix_b = joint_matrix<Group, Tb, use::b, K, N, Layout>;
  template <class Group>
  using joint_matrix_c = joint_matrix<Group, Tc, use::accumulator, M, N>;
  template <class Group>
  using joint_matrix_d = joint_matrix<Group, Td, use::accumulator, M, N>;
};

enum class matrix_type {
  bf16,
  fp16,
  tf32,
  fp32,
  fp64,
  sint8,
  sint16,
  sint32,
  sint64,
  uint8,
  uint16,
  uint32,
  uint64
};

struct combination {
  size_t max_msize, max_nsize, max_ksize;
  size_t msize, nsize, ksize;
  matrix_type atype, btype, ctype, dtype;
};

}  // namespace matrix

namespace info::device {
struct matrix_combinations {
  using return_type = std::vector<matrix::combination>;
  static constexpr const char* weft_name = "name";  // The answer does not depend on it.
};
}  // namespace info::device
}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

template <>
struct Reader<std::vector<ext::oneapi::experimental::matrix::combination>> {
  /// As a template, it costs nothing until it is used.
  template <class Combination = ext::oneapi::experimental::matrix::combination>
  static std::vector<Combination> read(const abi::Answer&) {
    using Type = decltype(Combination::atype);
    std::vector<Combination> all;
    const auto add = [&](size_t m, size_t n, size_t k, Type operands, Type c, Type d) {
      all.push_back({0, 0, 0, m, n, k, operands, operands, c, d});
    };
    for (const size_t m : {16, 8, 32}) {
      for (const Type c : {Type::fp32, Type::fp16}) {
        for (const Type d : {Type::fp32, Type::fp16}) add(m, 256 / m, 16, Type::fp16, c, d);
      }
      add(m, 256 / m, 16, Type::bf16, Type::fp32, Type::fp32);
      add(m, 256 / m, 16, Type::sint8, Type::sint32, Type::sint32);
      add(m, 256 / m, 16, Type::uint8, Type::sint32, Type::sint32);
    }
    add(16, 16, 8, Type::tf32, Type::fp32, Type::fp32);
    add(8, 8, 4, Type::fp64, Type::fp64, Type::fp64);
    return all;
  }
};

}  // namespace sycl::detail
