#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include "compiler/builtins/samples.hpp"
#include "cuda_language/kernels.cuh"

namespace weft::test {
namespace {

static_assert(sizeof(half2) == 4 && alignof(half2) == 4 &&
              std::is_trivially_copyable_v<nv_bfloat16>);

template <class T>
constexpr int digits = std::is_same_v<T, half> ? 11 : 8;
template <class T>
constexpr int largest_exponent = std::is_same_v<T, half> ? 15 : 127;

/// The value of T that `to_whole` picks.
template <class T>
float rounded(long double x, long double (*to_whole)(long double) = rintl) {
  if (x == 0 || !std::isfinite(x)) return x;
  const int unit = std::max(std::ilogb(x), 1 - largest_exponent<T>) + 1 - digits<T>;
  const long double value = std::ldexp(to_whole(std::ldexp(x, -unit)), unit);
  const long double largest = std::ldexp(2 - std::ldexp(2.0L, -digits<T>), largest_exponent<T>);
  if (std::fabs(value) <= largest) return value;
  return std::copysign(std::fabs(to_whole(std::copysign(0.75L, x))) == 1 ? INFINITY : largest, x);
}

/// An addend too small to change the sum still decides a tie.
long double sum_with_trace(long double a, long double b) {
  return a != 0 && b != 0 && a + b == a ? std::nextafter(a, b * INFINITY) : a + b;
}

/// Expects `function(index)` to be `exact(index)`, on the device and on the host.
template <class Function, class Exact>
void expect_on_both_sides(std::size_t count, Function function, Exact exact) {
  const std::vector<float> results = tabulate<float>(count, function);
  for (std::size_t index = 0; index < count; ++index) {
    ASSERT_EQ(ulp_error(results[index], exact(index), false), 0) << "on the device, at " << index;
    ASSERT_EQ(ulp_error<float>(function(index), exact(index), false), 0)
        << "on the host, at " << index;
  }
}

template <class T>
__host__ __device__ T from_bits(std::size_t bits) {
  return __builtin_bit_cast(T, static_cast<unsigned short>(bits));
}

TEST(Half, EveryValueWidensExactly) {
  expect_on_both_sides(
      1 << 16, [](std::size_t bits) { return __half2float(from_bits<half>(bits)); },
      [](std::size_t bits) {
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        if (exponent == 31 && fraction != 0) return NAN;
        const float size =
            exponent == 31 ? INFINITY
                           : ldexpf(fraction + (exponent > 0 ? 1024 : 0), max(exponent, 1) - 25);
        return bits >> 15 != 0 ? -size : size;
      });
}

template <class T>
class ShortReal : public testing::Test {};
using ShortReals = testing::Types<half, nv_bfloat16>;
TYPED_TEST_SUITE(ShortReal, ShortReals);

TYPED_TEST(ShortReal, DoublesAndIntegersAreRoundedOnce) {
  using T = TypeParam;
  // Just below, on and just above the middle between each two neighbours.
  const auto near_middle = [](std::size_t index) {
    const double middle =
        (double{from_bits<T>(index / 3)} + double{from_bits<T>(index / 3 + 1)}) / 2;
    return middle * (1 + (index % 3 - 1.0) * 0x1p-50);
  };
  expect_on_both_sides(
      3 << 16, [=](std::size_t at) -> float { return T(near_middle(at)); },
      [=](std::size_t at) { return rounded<T>(near_middle(at)); });
  const auto integer = [](std::size_t at) {
    return ((at / 192 * 2 - 513LL) << (at / 3 % 54)) + at % 3 - 1;
  };
  expect_on_both_sides(
      1 << 16, [=](std::size_t at) -> float { return T(static_cast<long long>(integer(at))); },
      [=](std::size_t at) { return rounded<T>(static_cast<long long>(integer(at))); });
}

#define EXPECT_ROUNDING(T, convert, to_whole)                                         \
  expect_on_both_sides(                                                               \
      xs.size(), [x = xs.data()](std::size_t at) -> float { return convert(x[at]); }, \
      [&](std::size_t at) { return rounded<T>(xs[at], to_whole); })

TEST(ShortReals, FloatsAreRoundedInEachMode) {
  const Managed<float> xs(Samples<float>().x);
  EXPECT_ROUNDING(half, __float2half, rintl);
  EXPECT_ROUNDING(half, __float2half_rz, truncl);
  EXPECT_ROUNDING(half, __float2half_ru, ceill);
  EXPECT_ROUNDING(half, __float2half_rd, floorl);
  EXPECT_ROUNDING(nv_bfloat16, __float2bfloat16, rintl);
  EXPECT_ROUNDING(nv_bfloat16, __float2bfloat16_rd, floorl);
}

#define EXPECT_ARITHMETIC(expression, exactly)                                                  \
  expect_on_both_sides(                                                                         \
      1 << 16,                                                                                  \
      [](std::size_t at) -> float {                                                             \
        [[maybe_unused]] const T x = from_bits<T>(at), y = from_bits<T>(at * at / 3),           \
                                 z = from_bits<T>(at * 40503 >> 3);                             \
        return expression;                                                                      \
      },                                                                                        \
      [](std::size_t at) {                                                                      \
        [[maybe_unused]] const long double x = from_bits<T>(at), y = from_bits<T>(at * at / 3), \
                                           z = from_bits<T>(at * 40503 >> 3);                   \
        return rounded<T>(exactly);                                                             \
      })

TYPED_TEST(ShortReal, ArithmeticIsCorrectlyRounded) {
  using T = TypeParam;
  EXPECT_ARITHMETIC(x + y, x + y);
  EXPECT_ARITHMETIC(x * y, x * y);
  EXPECT_ARITHMETIC(x / y, x / y);
  EXPECT_ARITHMETIC(__hfma(x, y, z), sum_with_trace(x * y, z));
}

TEST(ShortReals, PairsComparisonsAndConversionsFollowCuda) {
  check(1, 32, [](unsigned rank) {
    const half nan = CUDART_NAN_FP16, value = rank;
    const half2 pair = __floats2half2_rn(rank, -2.5f);
    REQUIRE(pair * pair - pair == make_half2(rank * (rank - 1.0), 8.75) &&
            __high2float(__habs2(pair)) == 2.5f);
    REQUIRE(!__hne(nan, value) && __hneu(nan, value) && nan != nan &&
            __hlt2_mask(pair, half2(0, 0)) == 0xffff0000);
    REQUIRE(__hmax(nan, value) == value && __hisnan(__hmax_nan(nan, value)) &&
            __hisinf(-CUDART_INF_FP16) == -1);
    REQUIRE(__half2int_rd(pair.y) == -3 && __half2uint_rn(pair.y) == 0 &&
            static_cast<signed char>(half(300)) == 127);
    REQUIRE(__hadd_sat(value, pair.y) == half(__saturatef(rank - 2.5f)) &&
            __hfma_relu(pair.y, value, 0) == half(0));
    REQUIRE(h2sqrt(pair * pair) == __habs2(pair) &&
            hexp2(nv_bfloat16(value)) == nv_bfloat16(1U << rank));
    REQUIRE(__shfl_xor_sync(~0U, pair, 1).x == half(rank ^ 1));
  });
}

TEST(ShortReals, AtomicAdditionLeavesNeighboursAlone) {
  const Managed<half2> sums(2);
  run(4, 64, [sum = sums.data()] __device__(unsigned) {
    atomicAdd(&sum[0].y, half(1));
    atomicAdd(&sum[1], half2(2, -1));
  });
  EXPECT_TRUE(sums[0] == half2(0, 256) && sums[1] == half2(512, -256));
}

namespace wmma = nvcuda::wmma;

/// Each of two warps works out 2 (A B) + C, with A by rows and the rest by columns.
template <int m, int n, int k, class Element, class Sum, class Stored = Element>
void expect_product(int elements_of_a) {
  using A = wmma::fragment<wmma::matrix_a, m, n, k, Element, wmma::row_major>;
  EXPECT_EQ(A::num_elements, elements_of_a);
  constexpr int stride = 48, size = stride * 32;
  const Managed<Stored> a(2 * size), b(2 * size);
  const Managed<Sum> c(2 * size);
  for (int at = 0; at < 2 * size; ++at) a[at] = at % 7, b[at] = at % 11, c[at] = at % 13;

  run(1, 64, [a = a.data(), b = b.data(), c = c.data()] __device__(unsigned rank) {
    const unsigned start = rank / 32 * size;
    A left;
    wmma::fragment<wmma::matrix_b, m, n, k, Element, wmma::col_major> right;
    wmma::fragment<wmma::accumulator, m, n, k, Sum> sum;
    wmma::load_matrix_sync(left, a + start, stride);
    wmma::load_matrix_sync(right, b + start, stride);
    wmma::load_matrix_sync(sum, c + start, stride, wmma::mem_col_major);
    for (Stored& element : left.x) element += element;
    wmma::mma_sync(sum, left, right, sum);
    wmma::store_matrix_sync(c + start, sum, stride, wmma::mem_col_major);
  });

  for (int at = 0; at < 2 * size; ++at) {
    const int start = at / size * size, row = at % stride, column = at % size / stride;
    int expected = at % 13;
    for (int step = 0; step < k && row < m && column < n; ++step) {
      expected += 2 * ((start + row * stride + step) % 7) * ((start + column * stride + step) % 11);
    }
    ASSERT_EQ(static_cast<int>(c[at]), expected) << m << 'x' << n << 'x' << k << " at " << at;
  }
}

TEST(Matrices, EachTypeAndShapeMultiplies) {
  expect_product<16, 16, 16, half, float>(16);
  expect_product<8, 32, 16, half, half>(16);
  expect_product<32, 8, 16, nv_bfloat16, float>(16);
  expect_product<8, 32, 16, signed char, int>(4);
  expect_product<16, 16, 8, wmma::precision::tf32, float, float>(4);
  expect_product<8, 8, 4, double, double>(1);
}

}  // namespace
}  // namespace weft::test
