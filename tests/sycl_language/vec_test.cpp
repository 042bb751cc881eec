#define SYCL_SIMPLE_SWIZZLES

#include <climits>

#include "sycl_language/claims.hpp"

namespace weft::test {
namespace {

using sycl::float2;
using sycl::float4;
using sycl::int2;
using sycl::int3;
using sycl::int4;
using sycl::marray;
using sycl::rounding_mode;
using sycl::vec;

static_assert(sizeof(sycl::float3) == 16 && alignof(sycl::float3) == 16);
static_assert(sizeof(sycl::double16) == 128 && alignof(sycl::double16) == 64);
static_assert(sizeof(marray<sycl::mshort3, 3>) == 18 && alignof(sycl::mshort3) == 2);
static_assert(std::is_trivial_v<float4> && std::is_trivially_copyable_v<sycl::mfloat3>);
static_assert(std::is_same_v<decltype(vec(1.0F, 2.0F) < 1), int2>);
static_assert(std::is_same_v<decltype(!marray(1.0, 2.0)), sycl::mbool2>);
static_assert(!std::is_constructible_v<int4, int2, int> && !std::is_convertible_v<int, int4>);
static_assert(!std::is_invocable_v<std::modulus<>, float4, float4>);
static_assert(!std::is_invocable_v<std::plus<>, float4, int4>);
static_assert(!std::is_assignable_v<decltype(int4().xx()), int2>);
static_assert(!std::is_assignable_v<decltype(std::declval<const int4&>().xy()), int2>);

TEST(Vec, IsMadeOfPartsAndWorksOnEachElement) {
  expect_everywhere([](Claims& claim, int one) {
    int4 v(one, int2(2, 3), 4.5);
    claim(v.x() == 1 && v.g() == 2 && v.s2() == 3 && v[3] == 4);
    claim(same(10 - v * 2, int4(8, 6, 4, 2)) && same((v << 1) % 3, int4(2, 1, 0, 2)));
    claim(same(v > 2, int4(0, 0, -1, -1)) && same(!(v & 1), int4(0, -1, 0, -1)));
    v += v[0];
    claim(same(v--, int4(2, 3, 4, 5)));
    claim(same(-v, ~v + 1));
    const vec<int, 1> single = one;
    claim(single + 1 == 2 && static_cast<double>(single) == 1 && same(v * single, v));
    claim(float2(one, -2).as<sycl::uint2>().y() == 0xc0000000);
  });
}

TEST(Vec, LoadsAndStoresThreeElementsWithoutPadding) {
  expect_everywhere([](Claims& claim, int one) {
    int numbers[] = {0, 1, 2, 3, 4, 5};
    int3 v;
    v.load(one, sycl::private_ptr<const int>(numbers));
    v.zyx().store(0, sycl::private_ptr<int>(numbers));
    claim(numbers[0] == 5 && numbers[2] == 3 && numbers[3] == 3);
  });
}

TEST(Swizzle, ReadsEverythingBeforeItWrites) {
  expect_everywhere([](Claims& claim, int one) {
    int4 v(one, 2, 3, 4);
    v.xy() = v.yx();
    claim(same(v, int4(2, 1, 3, 4)));
    v = v.abgr();
    v.odd() += v.lo();
    claim(same(v, int4(4, 7, 1, 5)));
    v.wzyx().hi().y() = 0;
    v.zw()++;
    claim(same(int4(v.even(), v.swizzle<3, 3>() * 2), int4(0, 2, 12, 12)));
    v.hi() = 9;
    claim(v.wzy()[one] == 9 && sycl::max(v.lo(), v.hi()).x() == 9);
  });
}

template <class To, class From>
bool rounds(From from, double nearest, double inwards, double up, double down) {
  const vec<From, 1> v = from;
  return v.template convert<To, rounding_mode::rte>()[0] == nearest &&
         v.template convert<To, rounding_mode::rtz>()[0] == inwards &&
         v.template convert<To, rounding_mode::rtp>()[0] == up &&
         v.template convert<To, rounding_mode::rtn>()[0] == down;
}

TEST(Vec, ConvertsInEveryRoundingMode) {
  expect_everywhere([](Claims& claim, int one) {
    constexpr double infinity = __builtin_huge_val();
    claim(rounds<int>(one * -3.5F, -4, -3, -3, -4));
    claim(rounds<short>(sycl::half(one * 2.5F), 2, 2, 3, 2));
    claim(rounds<float>(one * INT_MAX, 0x1p31, 0x1p31 - 128, 0x1p31, 0x1p31 - 128));
    claim(rounds<double>(one * ULONG_MAX, 0x1p64, 0x1p64 - 2048, 0x1p64, 0x1p64 - 2048));
    claim(rounds<float>(one * -1e-60, 0, 0, 0, -0x1p-149));
    claim(rounds<sycl::half>(one * -70000, -infinity, -65504, -65504, -infinity));
    claim(rounds<sycl::half>(one * 2049.0F, 2048, 2048, 2050, 2048));
  });
}

TEST(Marray, HasAnySizeAndComparesToBools) {
  expect_everywhere([](Claims& claim, int one) {
    using Five = marray<float, 5>;
    Five m(sycl::mfloat2(one, 2), 3, sycl::mfloat2(4, 5));
    m /= m[1];
    claim(same(2 * m - 1, Five(0, 1, 2, 3, 4)) && same(Five(), Five(0)));
    claim(same(m >= 2, marray(false, false, false, true, true)));
    claim(m.end() - m.begin() == 5 && marray<int, 1>(one) + 1 == 2);
  });
}

}  // namespace
}  // namespace weft::test
