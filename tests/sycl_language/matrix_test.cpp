#include "sycl_language/shared_array.hpp"

namespace weft::test {
namespace {

namespace experimental = sycl::ext::oneapi::experimental;
using namespace experimental::matrix;
using sycl::sub_group;

template <class T>
auto global(T* pointer) {
  return sycl::raw_global_ptr<T>(pointer);
}

int left(int row, int column) { return (row * 3 + column) % 7; }
int right(int row, int column) { return (row + column * 2) % 5; }

template <class T, class Stored, class Sum, int M, int N, int K>
void expect_product() {
  const SharedArray<Stored> a(M * K), b(K * N);
  const SharedArray<Sum> d(M * N);
  for (int at = 0; at < M * K; ++at) a.data()[at] = static_cast<Stored>(left(at / K, at % K));
  for (int at = 0; at < K * N; ++at) b.data()[at] = static_cast<Stored>(right(at % K, at / K));
  queue().parallel_for(sycl::nd_range<1>(32, 32),
                       [a = a.data(), b = b.data(), d = d.data()](sycl::nd_item<1> item) {
                         const sub_group g = item.get_sub_group();
                         joint_matrix<sub_group, T, use::a, M, K, layout::row_major> of_a;
                         joint_matrix<sub_group, T, use::b, K, N, layout::col_major> of_b;
                         joint_matrix<sub_group, Sum, use::accumulator, M, N> sums;
                         joint_matrix_fill(g, sums, 3);
                         joint_matrix_load(g, of_a, global(a), K);
                         joint_matrix_load(g, of_b, global(b), K);
                         joint_matrix_mad(g, sums, of_a, of_b, sums);
                         joint_matrix_apply(g, sums, [](Sum& x) { x *= 2; });
                         joint_matrix_store(g, sums, global(d), N, layout::row_major);
                       });
  EXPECT_EQ(d.values(), tabulate(M * N, [](int at) {
              int sum = 3;
              for (int step = 0; step < K; ++step) sum += left(at / N, step) * right(step, at % N);
              return static_cast<Sum>(2 * sum);
            }));
}

TEST(Matrix, MultipliesHalves) { expect_product<sycl::half, sycl::half, float, 32, 8, 16>(); }
TEST(Matrix, MultipliesBytes) { expect_product<std::int8_t, std::int8_t, int, 8, 32, 16>(); }
TEST(Matrix, MultipliesTf32) { expect_product<precision::tf32, float, float, 16, 16, 8>(); }
TEST(Matrix, MultipliesDoubles) { expect_product<double, double, double, 8, 8, 4>(); }
TEST(Matrix, MultipliesBfloat16) {
  using sycl::ext::oneapi::bfloat16;
  expect_product<bfloat16, bfloat16, float, 16, 16, 16>();
}

TEST(Matrix, ACopyKeepsEachElementInItsPlace) {
  const SharedArray<int> numbers(256);
  for (int at = 0; at < 256; ++at) numbers.data()[at] = at;
  queue().parallel_for(sycl::nd_range<1>(32, 32), [at = numbers.data()](sycl::nd_item<1> item) {
    const sub_group g = item.get_sub_group();
    joint_matrix<sub_group, int, use::accumulator, 16, 16> sums;
    joint_matrix<sub_group, std::uint8_t, use::b, 16, 16, layout::row_major> operand;
    joint_matrix_load(g, sums, global(at), 16, layout::row_major);
    joint_matrix_copy(g, sums, operand);
    joint_matrix_fill(g, sums, 0);
    joint_matrix_copy(g, operand, sums);
    joint_matrix_store(g, sums, global(at), 16, layout::col_major);
  });
  EXPECT_EQ(numbers.values(), tabulate(256, [](int at) { return at % 16 * 16 + at / 16; }));
}

TEST(Matrix, ADeviceListsItsProducts) {
  using Doubles =
      matrix_params<experimental::architecture::nvidia_gpu_sm_80, double, double, double>;
  const auto all = queue().get_device().get_info<experimental::info::device::matrix_combinations>();
  ASSERT_EQ(all.size(), 23);
  EXPECT_EQ(all.back().atype, matrix_type::fp64);
  EXPECT_EQ(sycl::range(all.back().msize, all.back().nsize, all.back().ksize),
            sycl::range(Doubles::M, Doubles::N, Doubles::K));
}

TEST(Matrix, Tf32RoundsTiesToEven) {
  EXPECT_EQ(round_to_tf32(1 + 0x1p-11F), 1);
  EXPECT_EQ(round_to_tf32(1 + 0x3p-11F), 1 + 0x1p-9F);
}

TEST(Architecture, OnlyTheFirstBranchThatFitsIsTaken) {
  using experimental::architecture;
  const SharedArray<int> taken(2, 5);
  queue().single_task([to = taken.data()] {
    experimental::if_architecture_is_ge<architecture::intel_gpu_bdw>([&] { *to += 1; })
        .else_if_architecture_is<experimental::arch_category::nvidia_gpu>([&] { *to += 10; })
        .else_if_architecture_is_ge<architecture::nvidia_gpu_sm_50>([&] { *to += 100; })
        .else_if_architecture_is<architecture::x86_64>([&] { *to += 1000; })
        .otherwise([&] { *to += experimental::cuda::ldg(to + 1); });
  });
#ifdef __x86_64__
  constexpr int on_cpu = 1005;
#else
  constexpr int on_cpu = 10;
#endif
  EXPECT_EQ(taken.values()[0], queue().get_device().is_cpu() ? on_cpu : 15);
}

}  // namespace
}  // namespace weft::test
