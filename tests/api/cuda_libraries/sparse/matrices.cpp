#include "api/cuda_libraries/sparse/matrices.hpp"

#include <cuda_bf16.h>

#include <algorithm>
#include <cstring>
#include <numeric>

namespace weft::test {
namespace {

constexpr double gap = 77;

/// Calls `use` with a zero of the type of an element's parts.
template <class Use>
void with_part(cudaDataType type, Use use) {
  switch (type) {
    case CUDA_R_8I:
      return use(std::int8_t{});
    case CUDA_R_32I:
      return use(std::int32_t{});
    case CUDA_R_64I:
      return use(std::int64_t{});
    case CUDA_R_16F:
      return use(__half{});
    case CUDA_R_16BF:
      return use(__nv_bfloat16{});
    case CUDA_R_32F:
    case CUDA_C_32F:
      return use(float{});
    default:
      return use(double{});
  }
}

template <class Part>
using Via = std::conditional_t<sizeof(Part) == 2, float, Part>;

}  // namespace

bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

std::vector<char> encode(cudaDataType type, const Numbers& values) {
  std::vector<char> bytes;
  with_part(type, [&]<class Part>(Part) {
    const std::size_t size = sizeof(Part) * (is_complex(type) ? 2 : 1);
    bytes.resize(values.size() * size);
    for (char* place = bytes.data(); const Number value : values) {
      const Part parts[] = {Part(Via<Part>(value.real())), Part(Via<Part>(value.imag()))};
      std::memcpy(place, parts, size);
      place += size;
    }
  });
  return bytes;
}

Array::Array(cudaDataType type, const Numbers& values)
    : type_(type), bytes_(encode(type, values)) {}

Array::Array(cusparseIndexType_t type, const Integers& values)
    : Array(type == CUSPARSE_INDEX_64I ? CUDA_R_64I : CUDA_R_32I,
            Numbers(values.begin(), values.end())) {}

void Array::write(const Numbers& values) const { bytes_.write(encode(type_, values)); }

Numbers Array::read() const {
  const std::vector<char> bytes = bytes_.read();
  Numbers values;
  with_part(type_, [&]<class Part>(Part) {
    const std::size_t size = sizeof(Part) * (is_complex(type_) ? 2 : 1);
    for (std::size_t place = 0; place < bytes.size(); place += size) {
      Part parts[2]{};
      std::memcpy(static_cast<void*>(parts), &bytes[place], size);
      values.emplace_back(Via<Part>(parts[0]), Via<Part>(parts[1]));
    }
  });
  return values;
}

Integers Array::integers() const {
  Integers values;
  for (const Number value : read()) {
    values.push_back(static_cast<std::int64_t>(value.real()));
  }
  return values;
}

Entries Entries::after(cusparseOperation_t operation) const {
  if (operation == plain) {
    return *this;
  }
  Entries result{columns, rows};
  for (const auto& [row, column, value] : list) {
    result.list.push_back({column, row, operation == adjoint ? std::conj(value) : value});
  }
  return result;
}

Numbers Entries::dense() const {
  Numbers matrix(rows * columns);
  for (const auto& [row, column, value] : list) {
    matrix[row * columns + column] += value;
  }
  return matrix;
}

Numbers Entries::times(const Numbers& b, std::int64_t width) const {
  Numbers product(rows * width);
  for (const auto& [row, column, value] : list) {
    for (std::int64_t i = 0; i < width; ++i) {
      product[row * width + i] += value * b[column * width + i];
    }
  }
  return product;
}

void PrintTo(const Storage& storage, std::ostream* out) {
  *out << "type " << storage.type << ", format " << storage.format << ", index type "
       << storage.index_type << ", base " << storage.base;
}

std::vector<Storage> storages() {
  std::vector<Storage> all;
  for (const cudaDataType type : fields) {
    for (const cusparseFormat_t format : formats) {
      all.push_back({type, format, all.size() % 2 == 0 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I,
                     all.size() % 4 < 2 ? CUSPARSE_INDEX_BASE_ZERO : CUSPARSE_INDEX_BASE_ONE});
    }
  }
  return all;
}

Arrays::Arrays(const Entries& entries, Storage storage)
    : minor(entries.list.size()), values(entries.list.size()) {
  const Entries lines = entries.after(storage.format == CUSPARSE_FORMAT_CSC ? transposed : plain);
  const bool is_coo = storage.format == CUSPARSE_FORMAT_COO;
  Integers next(lines.rows + 1);
  for (const Entry& entry : lines.list) {
    ++next[entry.row + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  major = is_coo ? minor : next;
  for (const auto& [row, column, value] : lines.list) {
    const std::int64_t place = next[row]++;
    if (is_coo) {
      major[place] = row;
    }
    minor[place] = column + storage.base;
    values[place] = value;
  }
  for (std::int64_t& index : major) {
    index += storage.base;
  }
}

Sparse::Sparse(const Entries& entries, Storage storage, const Arrays& arrays)
    : major(storage.index_type, arrays.major),
      minor(storage.index_type, arrays.minor),
      values(storage.type, arrays.values) {
  const auto [type, format, index, base] = storage;
  const auto create = [&](auto function, auto... index_types) {
    EXPECT_OK(function(&descriptor, entries.rows, entries.columns, std::ssize(entries.list),
                       major.get(), minor.get(), values.get(), index_types..., base, type));
  };
  if (format == CUSPARSE_FORMAT_COO) {
    create(cusparseCreateCoo, index);
  } else {
    create(format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc, index, index);
  }
}

Vector::Vector(const Numbers& values, cudaDataType type) : Array(type, values) {
  EXPECT_OK(cusparseCreateDnVec(&descriptor, std::ssize(values), get(), type));
}

Dense::Dense(std::int64_t rows, std::int64_t columns, const Numbers& by_rows, cudaDataType type,
             cusparseOrder_t order)
    : rows_(rows),
      columns_(columns),
      is_by_rows_(order == CUSPARSE_ORDER_ROW),
      leading_((is_by_rows_ ? columns : rows) + 1),
      values_(type, lay_out(by_rows)) {
  EXPECT_OK(cusparseCreateDnMat(&descriptor_, rows, columns, leading_, values_.get(), type, order));
}

std::int64_t Dense::place_of(std::int64_t index) const {
  return is_by_rows_ ? index / columns_ * leading_ + index % columns_
                     : index % columns_ * leading_ + index / columns_;
}

Numbers Dense::lay_out(const Numbers& by_rows) const {
  Numbers stored(leading_ * (is_by_rows_ ? rows_ : columns_), gap);
  for (std::int64_t index = 0; index < rows_ * columns_; ++index) {
    stored[place_of(index)] = by_rows[index];
  }
  return stored;
}

Numbers Dense::read() const {
  Numbers stored = values_.read();
  Numbers by_rows;
  for (std::int64_t index = 0; index < rows_ * columns_; ++index) {
    by_rows.push_back(std::exchange(stored[place_of(index)], gap));
  }
  EXPECT_TRUE(stored == Numbers(stored.size(), gap)) << "a gap was written to";
  return by_rows;
}

Numbers after(cusparseOperation_t operation, const Numbers& matrix, std::int64_t rows) {
  Numbers result = matrix;
  for (std::int64_t i = 0; operation != plain && i < std::ssize(matrix); ++i) {
    const std::int64_t columns = std::ssize(matrix) / rows;
    result[i % columns * rows + i / columns] =
        operation == adjoint ? std::conj(matrix[i]) : matrix[i];
  }
  return result;
}

Numbers combine(Number alpha, Numbers a, Number beta, const Numbers& b) {
  for (std::size_t i = 0; i < a.size(); ++i) {
    a[i] = alpha * a[i] + beta * b[i];
  }
  return a;
}

testing::AssertionResult are_close(const Numbers& found, const Numbers& expected,
                                   cudaDataType type) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure() << found.size() << " values, not " << expected.size();
  }
  double tolerance = 0;
  with_part(type, [&]<class Part>(Part) {
    tolerance = sizeof(Part) == 8 ? 1e-13 : sizeof(Part) == 4 ? 1e-5 : 4e-3;
  });
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!(std::abs(found[i] - expected[i]) <= tolerance * (1 + std::abs(expected[i])))) {
      return testing::AssertionFailure() << i << " is " << found[i] << ", not " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

Cusparse::Cusparse() {
  EXPECT_OK(cusparseCreate(&handle));
  EXPECT_OK(cusparseSetStream(handle, stream));
}

Number Cusparse::number(cudaDataType type) {
  const double unit = type == CUDA_R_8I || type == CUDA_R_32I ? 1 : 1.0 / 128;
  const auto part = [&] { return (static_cast<int>(random() % 128) * 2 - 127) * unit; };
  return {part(), is_complex(type) ? part() : 0};
}

Numbers Cusparse::numbers(std::size_t count, cudaDataType type) {
  Numbers values(count);
  std::ranges::generate(values, [&] { return number(type); });
  return values;
}

Entries Cusparse::scattered(std::int64_t rows, std::int64_t columns, cudaDataType type) {
  Entries entries{rows, columns};
  for (std::int64_t row = 0; row < rows; ++row) {
    const std::int64_t spacing = 1 + columns / 4;
    for (std::int64_t column = random() % spacing; column < columns && row % 7 != 5;
         column += 1 + random() % spacing) {
      entries.list.push_back({row, column, number(type)});
    }
  }
  std::shuffle(entries.list.begin(), entries.list.end(), random);
  return entries;
}

}  // namespace weft::test
