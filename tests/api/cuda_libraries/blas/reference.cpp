#include "api/cuda_libraries/blas/reference.hpp"

#include <cstring>

namespace weft::test {
namespace {

/// Bytes of all ones are NaN in every type of float.
constexpr char gap = -1;

template <class Visit>
auto with_type(cudaDataType type, Visit visit) {
  switch (type) {
    case CUDA_R_8I:
      return visit(std::int8_t{});
    case CUDA_R_32I:
      return visit(int{});
    case CUDA_R_16F:
      return visit(__half{});
    case CUDA_R_16BF:
      return visit(__nv_bfloat16{});
    case CUDA_R_32F:
      return visit(float{});
    case CUDA_R_64F:
      return visit(double{});
    case CUDA_C_32F:
      return visit(std::complex<float>{});
    default:
      return visit(Number{});
  }
}

int size_of(cudaDataType type) {
  return with_type(type, [](auto value) -> int { return sizeof value; });
}

void encode(cudaDataType type, Number number, char* to) {
  with_type(type, [&]<class T>(T value) {
    if constexpr (std::is_same_v<T, Real<T>>) {
      value = static_cast<T>(number.real());
    } else {
      value = T(number);
    }
    std::memcpy(to, &value, sizeof value);
  });
}

Number decode(cudaDataType type, const char* from) {
  return with_type(type, [&]<class T>(T value) -> Number {
    std::memcpy(static_cast<void*>(&value), from, sizeof value);
    if constexpr (sizeof value == 2) {
      return static_cast<float>(value);
    } else {
      return Number(value);
    }
  });
}

std::vector<char> bytes_of(cudaDataType type, const Table& values, const Stored::Place& place) {
  const int size = size_of(type);
  std::vector<char> bytes(size, gap);
  for (int j = 0; j < values.columns; ++j) {
    for (int i = 0; i < values.rows; ++i) {
      if (const std::size_t at = place(i, j); at != SIZE_MAX) {
        if (bytes.size() <= at * size) {
          bytes.resize((at + 1) * size, gap);
        }
        encode(type, values(i, j), &bytes[at * size]);
      }
    }
  }
  return bytes;
}

std::vector<char*> pointers_to(char* first, int step, int count) {
  std::vector<char*> list(count);
  for (int item = 0; item < count; ++item) {
    list[item] = first + item * step;
  }
  return list;
}

}  // namespace

Table::Table(int rows, int columns, const std::function<Number(int, int)>& element)
    : rows(rows), columns(columns), values(rows * columns) {
  for (int at = 0; at < rows * columns; ++at) {
    values[at] = element(at % rows, at / rows);
  }
}

Table operator*(const Table& a, const Table& b) {
  return {a.rows, b.columns, [&](int i, int j) {
            Number sum = 0;
            for (int k = 0; k < a.columns; ++k) {
              sum += a(i, k) * b(k, j);
            }
            return sum;
          }};
}

Table operator*(Number factor, const Table& a) {
  return {a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); }};
}

Table operator+(const Table& a, const Table& b) {
  return {a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); }};
}

Table with(cublasOperation_t op, const Table& a) {
  if (op == CUBLAS_OP_N) {
    return a;
  }
  return {a.columns, a.rows,
          [&](int i, int j) { return op == CUBLAS_OP_C ? std::conj(a(j, i)) : a(j, i); }};
}

Table filled(int rows, int columns, Number value) {
  return {rows, columns, [&](int, int) { return value; }};
}

Table identity(int n) {
  return {n, n, [](int i, int j) { return i == j ? 1.0 : 0.0; }};
}

bool is_in(cublasFillMode_t fill, int row, int column) {
  return fill == CUBLAS_FILL_MODE_LOWER ? row >= column : row <= column;
}

Table merged(cublasFillMode_t fill, const Table& inside, const Table& outside) {
  return {inside.rows, inside.columns,
          [&](int i, int j) { return is_in(fill, i, j) ? inside(i, j) : outside(i, j); }};
}

Table mirrored(cublasFillMode_t fill, bool is_hermitian, const Table& a) {
  const Table whole = merged(fill, a, with(is_hermitian ? CUBLAS_OP_C : CUBLAS_OP_T, a));
  return {a.rows, a.rows,
          [&](int i, int j) { return is_hermitian && i == j ? a(i, i).real() : whole(i, j); }};
}

Table triangular(cublasFillMode_t fill, cublasDiagType_t diagonal, const Table& a) {
  return {a.rows, a.rows, [&](int i, int j) -> Number {
            return i == j && diagonal == CUBLAS_DIAG_UNIT ? 1 : is_in(fill, i, j) ? a(i, j) : 0;
          }};
}

Table banded(int below, int above, const Table& a) {
  return {a.rows, a.columns,
          [&](int i, int j) { return i - j <= below && j - i <= above ? a(i, j) : 0; }};
}

Table item_of(const Table& all, int width, int item) {
  return {all.rows, width, [&](int i, int j) { return all(i, item * width + j); }};
}

Stored::Stored(cudaDataType type, const Table& values, int ld, Place place)
    : ld(ld),
      type_(type),
      rows_(values.rows),
      columns_(values.columns),
      place_(std::move(place)),
      bytes_(bytes_of(type, values, place_)) {}

Table Stored::read() const {
  std::vector<char> bytes = bytes_.read();
  const int size = size_of(type_);
  const Table values(rows_, columns_, [&](int i, int j) -> Number {
    const int at = place_(i, j);
    if (at < 0) {
      return 0;
    }
    const Number number = decode(type_, &bytes[at * size]);
    std::memset(&bytes[at * size], gap, size);
    return number;
  });
  EXPECT_EQ(std::ranges::count(bytes, gap), std::ssize(bytes)) << "a gap has been written to";
  return values;
}

Value::Value(cudaDataType type, Number value) : type_(type) { encode(type, value, bytes_.data()); }

Number Value::read() const { return decode(type_, bytes_.data()); }

Pointers::Pointers(const Stored& all, cudaDataType type, int width, int count)
    : list_(pointers_to(all, all.ld * width * size_of(type), count)) {}

Cublas::Cublas() {
  EXPECT_OK(cublasCreate(&handle));
  EXPECT_OK(cublasSetStream(handle, stream));
}

Cublas::~Cublas() { EXPECT_OK(cublasDestroy(handle)); }

Table Cublas::random_table(int rows, int columns) {
  std::uniform_real_distribution<double> part(-1, 1);
  const double size = type == CUDA_R_8I || type == CUDA_R_32I ? 128 : 1;
  return {rows, columns,
          [&](int, int) { return value(size * Number{part(random), part(random)}).read(); }};
}

Table Cublas::regular_table(int n) {
  const Table a = random_table(n, n);
  return {n, n,
          [&](int i, int j) { return value(i == j ? a(i, j) + 2.0 : a(i, j) / (1.0 * n)).read(); }};
}

Stored Cublas::matrix(const Table& values) const {
  const int ld = values.rows + 3;
  return {type, values, ld, [ld](int i, int j) { return i + j * ld; }};
}

Stored Cublas::vector(const Table& values, int step) const {
  const int first = step < 0 ? (1 - values.rows) * step : 0;
  return {type, values, step, [=](int i, int) { return first + i * step; }};
}

Stored Cublas::band(const Table& values, int below, int above) const {
  const int ld = below + above + 2;
  return {type, values, ld, [=](int i, int j) {
            return i - j <= below && j - i <= above ? above + i - j + j * ld : -1;
          }};
}

Stored Cublas::packed(const Table& values, cublasFillMode_t fill) const {
  return {type, values, 0, [fill, n = values.rows](int i, int j) {
            const int before = fill == CUBLAS_FILL_MODE_UPPER ? j * (j + 1) : j * (2 * n - j - 1);
            return is_in(fill, i, j) ? i + before / 2 : -1;
          }};
}

cudaDataType Cublas::real_type() const {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

testing::AssertionResult Cublas::near(const Table& actual, const Table& expected) const {
  const double precision = real_type() == CUDA_R_32F   ? 1e-5
                           : real_type() == CUDA_R_64F ? 1e-13
                           : type == CUDA_R_16F        ? 0x1.1p-11
                           : type == CUDA_R_16BF       ? 0x1.1p-8
                                                       : 0;
  double largest = 0;
  for (const Number number : expected.values) {
    largest = std::max(largest, std::abs(number.real()) + std::abs(number.imag()));
  }
  for (int at = 0; at < std::ssize(expected.values); ++at) {
    const Number error = actual.values.at(at) - expected.values[at];
    if (!(std::abs(error.real()) + std::abs(error.imag()) <= precision * largest)) {
      return testing::AssertionFailure()
             << "row " << at % expected.rows << " of column " << at / expected.rows << " is "
             << actual.values[at] << ", not " << expected.values[at];
    }
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult Cublas::near(Number actual, Number expected) const {
  return near(filled(1, 1, actual), filled(1, 1, expected));
}

INSTANTIATE_TEST_SUITE_P(Cublas, EachType,
                         testing::Values(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F),
                         [](const auto& info) { return std::string(1, "SDCZ"[info.index]); });

}  // namespace weft::test
