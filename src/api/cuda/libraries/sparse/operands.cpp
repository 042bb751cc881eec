#include "api/cuda/libraries/sparse/operands.hpp"

#include <chrono>
#include <future>
#include <limits>

#include "core/task.hpp"
#include "math/sparse/pattern.hpp"

namespace weft::cuda::sparse {
namespace {

/// The elements from the start of a batch to its end.
double span_of(double elements, int count, std::int64_t stride) {
  return elements > 0 ? elements + (count - 1.0) * static_cast<double>(stride) : 0;
}

void require_multiple(const void* start, std::int64_t bytes, const char* name) {
  require(reinterpret_cast<std::uintptr_t>(start) % bytes == 0, invalid_value,
          "{}, at {}, is not aligned to the {} bytes of its elements", name, start, bytes);
}

const char* name_of_major(const Pattern& pattern) {
  return pattern.is_compressed() ? "the array of offsets" : "the array of indices";
}

void require_major(const Pattern& pattern, int count, std::int64_t stride) {
  const bool is_empty = pattern.majors == 0 && pattern.entries == 0;
  const double offsets = is_empty ? 0 : static_cast<double>(pattern.majors) + 1;
  library::require_bytes(
      pattern.major.start,
      span_of(pattern.is_compressed() ? offsets : pattern.entries, count, stride) *
          pattern.major.width(),
      name_of_major(pattern));
}

void require_fit(std::int64_t size, Indices indices, int base, const char* name) {
  require_size(size, name);
  const std::int64_t limit =
      indices.is_wide ? std::int64_t{1} << 56 : std::numeric_limits<std::int32_t>::max() - base;
  require(size <= limit, invalid_value, "{} is {}, which is too large for {}-bit indices", name,
          size, 8 * indices.width());
}

/// Whether the stream soon ends what it has been given. It may be waiting for the caller.
bool catches_up(cudaStream_t stream) {
  constexpr std::chrono::milliseconds patience{250};
  auto marker = std::make_shared<std::promise<void>>();
  const std::future<void> is_reached = marker->get_future();
  library::submit(stream, {[marker = std::move(marker)](void*) { marker->set_value(); }})->flush();
  return is_reached.wait_for(patience) == std::future_status::ready;
}

}  // namespace

SparseMatrix SparseBatch::operator[](std::int64_t index) const {
  SparseMatrix member = static_cast<const SparseMatrix&>(*this);
  if (count > 1 && major.start != nullptr) {
    member.major = major.from(index * major_stride);
  }
  if (count > 1 && entries > 0) {
    member.minor = minor.from(index * entry_stride);
    member.values = static_cast<std::byte*>(values) + index * entry_stride * size_of(type);
  }
  return member;
}

DenseMatrix DenseBatch::operator[](std::int64_t index) const {
  DenseMatrix member = static_cast<const DenseMatrix&>(*this);
  if (count > 1 && !is_empty()) {
    member.values = static_cast<std::byte*>(values) + index * stride * size_of(type);
  }
  return member;
}

void SparseDescriptor::check_once(const Context& context) {
  if (is_checked || library::is_capturing(context.stream)) {
    return;
  }
  const math::Time time = time_of(matrix) * matrix.count;
  const auto check_all = [batch = matrix] {
    for (int index = 0; index < batch.count; ++index) {
      math::sparse::check(batch[index]);
    }
  };
  if (catches_up(context.stream)) {
    library::run_now(context.stream, time, check_all);
  } else {
    library::enqueue(context.stream, time, check_all);
  }
  is_checked = true;
}

void require_aligned(const void* values, Type type) {
  require_multiple(values, size_of(type), "the array of values");
}

void require_aligned(const Pattern& pattern) {
  require_multiple(pattern.major.start, pattern.major.width(), name_of_major(pattern));
  require_multiple(pattern.minor.start, pattern.minor.width(), "the array of indices");
}

Pattern make_pattern(Format format, std::int64_t rows, std::int64_t columns, std::int64_t entries,
                     Indices major, Indices minor, cusparseIndexBase_t base) {
  require_enumerator(base, CUSPARSE_INDEX_BASE_ONE, "valid index base");
  const int first = base;
  require_fit(rows, minor, first, "the number of rows");
  require_fit(columns, minor, first, "the number of columns");
  require_fit(entries, major, first, "nnz");
  const bool is_csc = format == Format::csc;
  const Pattern pattern{
      format, is_csc ? columns : rows, is_csc ? rows : columns, entries, major, minor, first};
  require_aligned(pattern);
  return pattern;
}

void require_batch(int count, std::int64_t stride, double elements) {
  require(count > 0, invalid_value, "the batch count is {}, and must be at least 1", count);
  require_size(stride, "the batch stride");
  require(count == 1 || stride == 0 || stride >= elements, invalid_value,
          "the batch stride is {}, and each matrix spans {:.0f} elements", stride, elements);
}

void require_offsets(const Pattern& pattern) { require_major(pattern, 1, 0); }

void require_indices(const Pattern& pattern) {
  require_major(pattern, 1, 0);
  library::require_bytes(pattern.minor.start, 1.0 * pattern.entries * pattern.minor.width(),
                         "the array of indices");
}

void require_arrays(const SparseBatch& batch) {
  require_major(batch, batch.count, batch.major_stride);
  const double entries = span_of(batch.entries, batch.count, batch.entry_stride);
  library::require_bytes(batch.minor.start, entries * batch.minor.width(), "the array of indices");
  library::require_bytes(batch.values, entries * size_of(batch.type), "the array of values");
}

void require_arrays(const DenseBatch& batch, const char* name) {
  const double elements =
      (batch.rows - 1.0) * batch.row_stride + (batch.columns - 1.0) * batch.column_stride + 1;
  library::require_bytes(
      batch.values,
      span_of(batch.is_empty() ? 0 : elements, batch.count, batch.stride) * size_of(batch.type),
      name);
}

void require_shape(const DenseMatrix& matrix, std::int64_t rows, std::int64_t columns,
                   const char* name) {
  require(matrix.rows == rows && matrix.columns == columns, invalid_value,
          "{} is {} by {}, and must be {} by {}", name, matrix.rows, matrix.columns, rows, columns);
}

void require_type(Type type, Type wanted, const char* name) {
  if (type != wanted) {
    refuse(not_supported, "{} has the type {}, and must have {}", name, name_of(type),
           name_of(wanted));
  }
}

Type field_from(cudaDataType compute_type) {
  const Type type = type_from(compute_type);
  require(type == Type::f32 || type == Type::f64 || is_complex(type), not_supported,
          "this routine computes in float or double, real or complex, and not in {}",
          name_of(type));
  return type;
}

SparseBatch apply(cusparseOperation_t operation, SparseBatch matrix) {
  require_enumerator(operation, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "valid operation");
  matrix.is_transposed = operation != CUSPARSE_OPERATION_NON_TRANSPOSE;
  matrix.is_conjugated =
      operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(matrix.type);
  return matrix;
}

DenseBatch apply(cusparseOperation_t operation, DenseBatch matrix) {
  require_enumerator(operation, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, "valid operation");
  if (operation != CUSPARSE_OPERATION_NON_TRANSPOSE) {
    matrix = {matrix.transposed(), matrix.count, matrix.stride};
  }
  matrix.is_conjugated =
      operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(matrix.type);
  return matrix;
}

}  // namespace weft::cuda::sparse
