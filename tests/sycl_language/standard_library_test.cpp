#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstring>
#include <optional>
#include <variant>

#include "sycl_language/shared_array.hpp"

namespace weft::test {
namespace {

template <class Function, class Input>
auto on_device(Function function, const std::vector<Input>& inputs) {
  const SharedArray<Input> from(inputs.size());
  const SharedArray<std::invoke_result_t<Function, Input>> to(inputs.size());
  std::copy(inputs.begin(), inputs.end(), from.data());
  queue().parallel_for(inputs.size(), [=, from = from.data(), to = to.data()](std::size_t at) {
    to[at] = function(from[at]);
  });
  return to.values();
}

template <class Function, class Input>
void expect_as_on_host(Function function, const std::vector<Input>& inputs) {
  const auto results = on_device(function, inputs);
  using Real = decltype(std::abs(Input()));
  for (std::size_t at = 0; at < inputs.size(); ++at) {
    const auto expected = function(inputs[at]);
    for (std::size_t each = 0; each < expected.size(); ++each) {
      EXPECT_LE(std::abs(results[at][each] - expected[each]),
                32 * std::numeric_limits<Real>::epsilon() * std::abs(expected[each]))
          << "function " << each << " of " << inputs[at] << " is " << results[at][each];
    }
  }
}

template <class>
using EveryReal = testing::Test;
using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(EveryReal, Reals);

TYPED_TEST(EveryReal, HasTheFunctionsOfCmath) {
  using Real = TypeParam;
  const auto functions = [](Real x) {
    int exponent = 0;
    return std::array{std::sin(x),          std::exp(x),      std::log1p(x),
                      std::sqrt(x),         std::pow(x, x),   std::fmod(x, Real(0.25)),
                      std::erf(x),          std::round(x),    std::frexp(x, &exponent),
                      std::hypot(x, x + 1), std::ldexp(x, 3), Real(std::isnan(x) + std::lround(x))};
  };
  expect_as_on_host(functions, std::vector<Real>{0.3, 1.75, 9});
}

TYPED_TEST(EveryReal, HasComplexFunctionsWithTheirBranchCuts) {
  using Complex = std::complex<TypeParam>;
  const auto functions = [](Complex z) {
    const Complex w(0.5, -0.25);
    return std::array{z * w,     w / z,    Complex(abs(z), arg(z)),
                      sqrt(z),   exp(z),   log(z),
                      pow(z, w), sin(z),   cos(z),
                      tan(z),    sinh(z),  cosh(z),
                      tanh(z),   asin(z),  acos(z),
                      atan(z),   asinh(z), acosh(z),
                      atanh(z),  proj(z)};
  };
  expect_as_on_host(functions, std::vector<Complex>{{0.5, 0.75},
                                                    {-2, 0.0},
                                                    {-2, -0.0},
                                                    {0.0, 3},
                                                    {-0.0, -3},
                                                    {25, -1},
                                                    {1e-3, -2e-3},
                                                    {1.001, 0.001}});
}

TEST(StandardLibrary, ComplexArithmeticKeepsInfinities) {
  using Complex = std::complex<float>;
  const auto results = on_device(
      [](Complex z) { return std::array{z * Complex(0, 1), Complex(1, 1) / z, z / Complex()}; },
      std::vector<Complex>{{INFINITY, INFINITY}})[0];
  EXPECT_EQ(results[0], Complex(-INFINITY, INFINITY));
  EXPECT_EQ(results[1], Complex());
  EXPECT_EQ(results[2], Complex(INFINITY, INFINITY));
}

TEST(StandardLibrary, ContainersWithoutAHeapWork) {
  const auto function = [](int x) {
    std::array<unsigned char, 4> bytes = {3, 1, 2, static_cast<unsigned char>(x)};
    const bool is_same = bytes == std::array<unsigned char, 4>{3, 1, 2, 0};
    std::sort(bytes.begin(), bytes.end());
    alignas(int) unsigned char room[sizeof(int)];
    const std::optional<int> maybe = *new (room) int(bytes.at(3));
    const std::variant<float, int> either = maybe.value();
    return std::get<int>(either) + (10 * is_same) + (100 * std::strlen(&"four"[x & 1]));
  };
  EXPECT_EQ(on_device(function, std::vector{0, 7}), (std::vector<std::size_t>{413, 307}));
}

TEST(StandardLibrary, WhereItWouldThrowAnAssertionFails) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // A forked process has no device.
  const auto overrun = [] {
    on_device([](int at) { return std::array<int, 2>().at(at); }, std::vector{2});
  };
  EXPECT_DEATH(overrun(), "Assertion `no call of std::__throw_out_of_range");
}

}  // namespace
}  // namespace weft::test
