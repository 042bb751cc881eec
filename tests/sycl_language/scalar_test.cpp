#include <array>
#include <limits>
#include <sstream>

#include "sycl_language/claims.hpp"

namespace weft::test {
namespace {

using sycl::half;
using sycl::ext::oneapi::bfloat16;

template <class T>
unsigned bits(T value) {
  return sycl::bit_cast<std::uint16_t>(value);
}

static_assert(std::is_trivial_v<half> && std::is_trivial_v<bfloat16>);
static_assert(std::is_same_v<decltype(half() + 1), half>);
static_assert(std::is_same_v<decltype(half() * 1.0), double>);
static_assert(std::is_same_v<decltype(1.0 - bfloat16()), bfloat16>);

TEST(Half, RoundsOnceToTheNearest) {
  expect_everywhere([](Claims& claim, int one) {
    claim(half(2048 + one) == 2048 && half(2050 + one) == 2052);
    claim(half(one * (1 + 0x1p-11 + 0x1p-40)) == 1 + 0x1p-10);
    claim(bits(half(one * 65520.0F)) == 0x7c00 && bits(half(one * -1e300)) == 0xfc00);
    claim(bits(half(one * 0x1p-24F)) == 1 && bits(-half(one - 1)) == 0x8000);
    half value = one;
    value /= 3;
    claim(bits(value++) == 0x3555);
    claim(bits(value) == 0x3d55);
    claim(sycl::nextafter(half(one), half(2)) == 1 + std::numeric_limits<half>::epsilon());
    claim(!sycl::isnormal(std::numeric_limits<half>::min() / (2 * one)));
    claim(sycl::fract(half(one * -0x1p-20F), &value) < 1 && value == -1);
  });
}

TEST(Half, IsStreamedAndHashedByValue) {
  half value = 0;
  std::stringstream text("1.5");
  text >> value;
  std::ostringstream out;
  out << value;
  EXPECT_EQ(out.str(), "1.5");
  EXPECT_EQ(std::hash<half>()(0.0F), std::hash<half>()(-0.0F));
}

TEST(Bfloat16, RoundsOnceAndHasMath) {
  expect_everywhere([](Claims& claim, int one) {
    namespace math = sycl::ext::oneapi::experimental;
    claim(bfloat16(256 + one) == 256 && bfloat16(258 + one) == 260);
    claim(bfloat16(one * (1 + 0x1p-8 + 0x1p-40)) == 1 + 0x1p-7);
    claim(math::isnan(bfloat16(sycl::bit_cast<float>(0x7f800000 + one))));
    claim(half(bfloat16(half(one * 2.5F))) == 2.5F);
    // 17 * 17 is a tie, which only the tiny addend breaks.
    claim(math::fma(bfloat16(17 * one), bfloat16(17), bfloat16(0x1p-100F)) == 290);
    using Pair = sycl::marray<bfloat16, 2>;
    claim(same(math::sqrt(Pair(4 * one, 9)) * 2, Pair(4, 6)));
    claim(sycl::float2(257.0F * one).convert<bfloat16, sycl::rounding_mode::rtp>().y() == 258);
  });
}

static_assert(sycl::known_identity_v<sycl::maximum<>, half> < -65504);
static_assert(sycl::known_identity_v<sycl::minimum<short>, short> == 32767);
static_assert(sycl::known_identity_v<std::bit_and<>, unsigned char> == 255);
static_assert(sycl::known_identity_v<sycl::multiplies<>, sycl::float4>[3] == 1);
static_assert(!sycl::has_known_identity_v<sycl::bit_or<>, float>);
static_assert(!sycl::has_known_identity_v<std::minus<>, int>);

TEST(FunctionObjects, PromoteAndWorkOnEachElement) {
  expect_everywhere([](Claims& claim, int one) {
    claim(sycl::plus<>()(one, 0.5) == 1.5 && sycl::minimum<>()(one, 0.5) == 0.5);
    claim(!sycl::signbit(sycl::maximum<float>()(one - 1, -0.0F)));
    claim(same(sycl::maximum<>()(sycl::int2(one, 4), sycl::int2(2, 3)), sycl::int2(2, 4)));
  });
}

static_assert(sizeof(sycl::span<int, 4>) == sizeof(int*));
static_assert(!std::is_convertible_v<sycl::span<int>, sycl::span<int, 4>>);
static_assert(!std::is_constructible_v<sycl::span<int>, sycl::span<const int>>);
static_assert(!std::is_constructible_v<sycl::span<int, 3>, std::array<int, 4>&>);
static_assert(std::is_convertible_v<std::vector<int>&, sycl::span<const int>>);

TEST(Span, ViewsPartOfAnArray) {
  expect_everywhere([](Claims& claim, int one) {
    int numbers[] = {one, 2, 3, 4, 5};
    const sycl::span all = numbers;
    claim(all.extent == 5 && all.subspan<1>().extent == 4 && all.last<2>().front() == 4);
    claim(all.subspan(one, 2).back() == 3 && *all.first(2).rbegin() == 2);
    claim(sycl::span(numbers + one, numbers + 4).size_bytes() == 12);
    sycl::as_writable_bytes(all)[4] = std::byte{9};
    claim(numbers[1] == 9);
  });
}

TEST(Printf, PrintsFromAKernel) {
  testing::internal::CaptureStdout();
  queue().single_task([] {
    sycl::ext::oneapi::experimental::printf("%d %.1f %.1f %s\n", 7, 2.5F, half(0.5F), "words");
  });
  queue().wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "7 2.5 0.5 words\n");
}

}  // namespace
}  // namespace weft::test
