#include <bit>
#include <numeric>

#include "api/cuda_libraries/blas/reference.hpp"

namespace weft::test {
namespace {

struct Shape {
  int n;
  int incx;
  int incy;
};

/// The last is long enough for several threads.
constexpr std::array<Shape, 5> shapes{
    {{0, 1, 1}, {1, 1, 1}, {37, 2, -3}, {5000, -1, 2}, {70'001, 1, 1}}};

double size_of(Number number) { return std::abs(number.real()) + std::abs(number.imag()); }

TEST_P(EachType, VectorsAreAddedScaledCopiedAndSwapped) {
  for (const auto [n, incx, incy] : shapes) {
    const Table x = random_table(n);
    const Table y = 4.0 * random_table(n);
    const Stored one = vector(x, incx);
    const Stored other = vector(y, incy);
    CALL(axpy, n, value(alpha), one, incx, other, incy);
    CALL(swap, n, one, incx, other, incy);
    CALL(scal, n, value(beta), one, std::abs(incx));
    CALL_ONE_OF(Sscal, Dscal, Csscal, Zdscal, n, real_value(2), one, std::abs(incx));
    const Table expected = 2.0 * beta * (alpha * x + y);
    EXPECT_HOLDS(one, expected);
    EXPECT_HOLDS(other, x);
    CALL(copy_64, n, one, incx, other, incy);
    EXPECT_HOLDS(other, expected);
  }
}

TEST_P(EachType, VectorsAreSummed) {
  for (const auto [n, incx, incy] : shapes) {
    const Table x = random_table(n);
    const Table y = random_table(n) + x;
    const Stored one = vector(x, incx);
    const Stored other = vector(y, incy);
    const Value result = value(nan);
    CALL_EITHER(dot, dotc, n, one, incx, other, incy, result);
    EXPECT_TRUE(near(result.read(), (with(CUBLAS_OP_C, x) * y)(0)));
    CALL_EITHER(dot, dotu, n, one, incx, other, incy, result);
    EXPECT_TRUE(near(result.read() + 0.1 * n, (with(CUBLAS_OP_T, x) * y)(0) + 0.1 * n));

    double sum = 0;
    double squares = 0;
    for (const Number number : x.values) {
      sum += size_of(number);
      squares += std::norm(number);
    }
    const Value size = real_value(nan);
    CALL_ONE_OF(Sasum, Dasum, Scasum, Dzasum, n, one, std::abs(incx), size);
    EXPECT_TRUE(near(size.read(), sum));
    CALL_ONE_OF(Snrm2, Dnrm2, Scnrm2, Dznrm2, n, one, std::abs(incx), size);
    EXPECT_TRUE(near(size.read(), std::sqrt(squares)));
  }
}

TEST_P(EachType, ANormSurvivesSquaresThatDoNot) {
  const double huge = real_type() == CUDA_R_32F ? 0x1p100 : 0x1p1000;
  for (const double size : {huge, 1 / huge, 0.0}) {
    const Value norm = real_value(nan);
    CALL_ONE_OF(Snrm2, Dnrm2, Scnrm2, Dznrm2, 25, vector(filled(25, 1, size)), 1, norm);
    EXPECT_EQ(norm.read(), 5 * size);
  }
}

TEST_P(EachType, TheFirstOfTheExtremesIsFoundCountingFromOne) {
  const int n = 40'000;
  Table x = filled(n, 1, 3) + random_table(n);
  x.values[0] = nan;
  x.values[9'000] = x.values[30'000] = -9;
  x.values[20'000] = x.values[20'001] = 0.5;
  const Stored stored = vector(x, 2);
  int index = -1;
  std::int64_t long_index = -1;
  CALL_ONE_OF(Isamax, Idamax, Icamax, Izamax, n, stored, 2, &index);
  EXPECT_EQ(index, 9'001);
  CALL_ONE_OF(Isamin_64, Idamin_64, Icamin_64, Izamin_64, n, stored, 2, &long_index);
  EXPECT_EQ(long_index, 20'001);
  CALL_ONE_OF(Isamin, Idamin, Icamin, Izamin, 1, stored, 2, &index);
  EXPECT_EQ(index, 1);
  CALL_ONE_OF(Isamax, Idamax, Icamax, Izamax, n, stored, -1, &index);
  EXPECT_EQ(index, 0);
}

TEST_P(EachType, ARotationTurnsEachPair) {
  const Table x = random_table(33);
  const Table y = random_table(33);
  const Stored one = vector(x, -2);
  const Stored other = vector(y);
  CALL(rot, 33, one, -2, other, 1, real_value(0.5), value(alpha));
  const Table first = 0.5 * x + alpha * y;
  const Table second = 0.5 * y + -std::conj(alpha) * x;
  EXPECT_HOLDS(one, first);
  EXPECT_HOLDS(other, second);
  CALL_ONE_OF(Srot, Drot, Csrot, Zdrot, 33, one, -2, other, 1, real_value(0), real_value(1));
  EXPECT_HOLDS(one, second);
  EXPECT_HOLDS(other, -1.0 * first);
}

TEST_P(EachType, TheRotationThatIsMadeClearsTheSecondNumber) {
  for (const auto& [a, b] :
       {std::pair{alpha, beta}, {beta, alpha}, {0, beta}, {alpha, 0}, {0, 0}}) {
    const Value r = value(a);
    const Value z = value(b);
    const Value c = real_value(nan);
    const Value s = value(nan);
    CALL(rotg, r, z, c, s);
    EXPECT_TRUE(near(std::norm(c.read()) + std::norm(s.read()), 1));
    EXPECT_TRUE(near(c.read() * a + s.read() * b, r.read()));
    EXPECT_TRUE(near(c.read() * b, std::conj(s.read()) * a));
  }
}

TEST_F(Cublas, AModifiedRotationClearsTheSecondNumberAndKeepsTheWeightedLength) {
  const std::array<std::array<double, 4>, 5> cases{
      {{2, 3, 4, 1}, {2, 3, 1, 4}, {2, 3, 1, 0}, {1e10, 1e-10, 1, 2}, {1e-10, 1e-12, 1, 200}}};
  for (const cudaDataType each : {CUDA_R_32F, CUDA_R_64F}) {
    type = each;
    for (const auto [d1, d2, x, y] : cases) {
      const Value weight = value(d1);
      const Value length = value(x);
      const Stored first = vector(filled(1, 1, x));
      const Stored second = vector(filled(1, 1, y));
      if (type == CUDA_R_32F) {
        std::array<float, 5> h{};
        ASSERT_OK(cublasSrotmg(handle, weight, value(d2), length, value(y), h.data()));
        ASSERT_OK(cublasSrotm(handle, 1, first, 1, second, 1, h.data()));
      } else {
        std::array<double, 5> h{};
        ASSERT_OK(cublasDrotmg(handle, weight, value(d2), length, value(y), h.data()));
        ASSERT_OK(cublasDrotm(handle, 1, first, 1, second, 1, h.data()));
      }
      EXPECT_TRUE(near(first.read()(0), length.read()));
      EXPECT_TRUE(near(second.read()(0) + y, y));
      EXPECT_TRUE(near(weight.read() * std::norm(length.read()), d1 * x * x + d2 * y * y));
    }
  }
}

TEST_F(Cublas, AStepOfZeroRepeatsOneElement) {
  const Table y = random_table(9);
  const Stored stored = vector(y);
  ASSERT_OK(cublasSaxpy(handle, 9, value(2), vector(filled(1, 1, 3)), 0, stored, 1));
  EXPECT_HOLDS(stored, y + filled(9, 1, 6));
}

TEST_F(Cublas, TheExFormsWorkOnEveryTypeOfFloat) {
  const int n = 301;
  for (const cudaDataType each :
       {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}) {
    type = each;
    const cudaDataType wide = type == CUDA_R_16F || type == CUDA_R_16BF ? CUDA_R_32F : type;
    Table x = random_table(n);
    x.values[7] = 4;
    x.values[9] = 0;
    const Table y = random_table(n);
    const Stored one = vector(x, 2);
    const Stored other = vector(y);

    const Value result = value(nan);
    const Number squares = (with(CUBLAS_OP_C, x) * x)(0);
    ASSERT_OK(cublasDotcEx(handle, n, one, type, 2, one, type, 2, result, type, wide));
    EXPECT_TRUE(near(result.read(), squares));
    ASSERT_OK(cublasDotEx(handle, n, one, type, 2, one, type, 2, result, type, wide));
    EXPECT_TRUE(near(result.read(), (with(CUBLAS_OP_T, x) * x)(0)));
    const Value size = real_value(nan);
    ASSERT_OK(cublasNrm2Ex(handle, n, one, type, 2, size, real_type(), wide));
    EXPECT_TRUE(near(size.read(), std::sqrt(squares)));
    ASSERT_OK(cublasAsumEx(handle, 2, one, type, 2, size, real_type(), wide));
    EXPECT_TRUE(near(size.read(), size_of(x(0)) + size_of(x(1))));
    int index = 0;
    ASSERT_OK(cublasIamaxEx(handle, n, one, type, 2, &index));
    EXPECT_EQ(index, 8);
    ASSERT_OK(cublasIaminEx(handle, n, one, type, 2, &index));
    EXPECT_EQ(index, 10);

    ASSERT_OK(cublasAxpyEx(handle, n, Value(wide, 3), wide, one, type, 2, other, type, 1, wide));
    ASSERT_OK(cublasScalEx(handle, n, Value(wide, 2), wide, other, type, 1, wide));
    ASSERT_OK(cublasSwapEx(handle, n, one, type, 2, other, type, 1));
    EXPECT_HOLDS(one, 6.0 * x + 2.0 * y);
    ASSERT_OK(cublasCopyEx(handle, n, other, type, 1, one, type, 2));
    ASSERT_OK(cublasRotEx(handle, n, one, type, 2, other, type, 1, value(2), value(1), type, wide));
    EXPECT_HOLDS(one, 3.0 * x);
    EXPECT_HOLDS(other, x);
  }
}

TEST_F(Cublas, ShortFloatsAreRoundedAsTheHeadersRoundThem) {
  std::vector<std::uint16_t> every(1 << 16);
  std::iota(every.begin(), every.end(), 0);
  const float factor = 0.7F;
  const auto expect_rounded = [&]<class T>(T, cudaDataType name) {
    const DeviceArray<std::uint16_t> values(every);
    ASSERT_OK(
        cublasScalEx(handle, 1 << 16, &factor, CUDA_R_32F, values.get(), name, 1, CUDA_R_32F));
    std::vector<std::uint16_t> expected = every;
    for (std::uint16_t& bits : expected) {
      bits = std::bit_cast<std::uint16_t>(T(factor * static_cast<float>(std::bit_cast<T>(bits))));
    }
    EXPECT_TRUE(values.read() == expected);
  };
  expect_rounded(__half{}, CUDA_R_16F);
  expect_rounded(__nv_bfloat16{}, CUDA_R_16BF);
}

}  // namespace
}  // namespace weft::test
