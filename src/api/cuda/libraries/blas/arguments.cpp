#include "api/cuda/libraries/blas/arguments.hpp"

#include <algorithm>
#include <array>

#include "core/address_table.hpp"

namespace weft::cuda::blas {
namespace {

/// Checks the memory from the lowest to the highest element of `count` matrices.
void require_span(const dense::Operand& first, Index count, Index stride, const char* name) {
  if (first.rows == 0 || first.columns == 0 || count == 0) {
    return;
  }
  require(first.data != nullptr, invalid_value, "{} is null", name);
  const std::array reaches{(first.rows - 1.0) * first.row_step,
                           (first.columns - 1.0) * first.column_step, (count - 1.0) * stride};
  double before = 0;
  double after = 1;
  for (const double reach : reaches) {
    (reach < 0 ? before : after) += std::abs(reach);
  }
  const Index bytes = size_of(first.type);
  require(before + after < 0x1p58, invalid_value, "{} spans {} elements, which no memory holds",
          name, before + after);
  const std::uintptr_t lowest =
      reinterpret_cast<std::uintptr_t>(first.data) - static_cast<Index>(before) * bytes;
  library::require_bytes(reinterpret_cast<void*>(lowest), (before + after) * bytes, name);
}

/// Programs make a batch of two matrices that were allocated apart, with their distance as stride.
bool leads_to_an_allocation(const dense::Operand& first, Index stride) {
  const std::uintptr_t second = reinterpret_cast<std::uintptr_t>(first.data) +
                                static_cast<std::uintptr_t>(stride) * size_of(first.type);
  return std::abs(static_cast<double>(stride)) < 0x1p58 &&
         core::AddressTable::instance().find_allocation(reinterpret_cast<void*>(second)) != nullptr;
}

}  // namespace

dense::Op checked(cublasOperation_t op) {
  require(op != CUBLAS_OP_CONJG, not_supported, "CUBLAS_OP_CONJG is not supported");
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  return static_cast<dense::Op>(op);
}

dense::Fill checked(cublasFillMode_t fill) {
  require_enumerator(fill, CUBLAS_FILL_MODE_UPPER, "fill mode that names a triangle");
  return static_cast<dense::Fill>(fill);
}

dense::Side checked(cublasSideMode_t side) {
  require_enumerator(side, CUBLAS_SIDE_RIGHT, "cublasSideMode_t");
  return static_cast<dense::Side>(side);
}

dense::Diagonal checked(cublasDiagType_t diagonal) {
  require_enumerator(diagonal, CUBLAS_DIAG_UNIT, "cublasDiagType_t");
  return static_cast<dense::Diagonal>(diagonal);
}

Type type_from(cudaDataType type) {
  const auto* const found = library::find_data_type(type);
  require(found != nullptr, not_supported,
          "data type {} is not supported on the CPU, which has floats of 16, 32 and 64 bits, "
          "complex ones of 32 and 64, and signed integers of 8 and 32",
          static_cast<int>(type));
  return found->ours;
}

void require_count(Index count, const char* name) {
  require(count >= 0, invalid_value, "{} is {}, and must not be negative", name, count);
}

void require_side(Index size, const char* name) {
  require_count(size, name);
  require(size <= dense::longest_side, not_supported,
          "{} is {}, and the CPU's limit for a side of a matrix is {}", name, size,
          dense::longest_side);
}

void require_stride(Index stride, Index length, const char* matrix) {
  const Index least = std::max<Index>(length, 1);
  require(stride >= least, invalid_value,
          "the leading dimension of {} is {}, and must be at least {}", matrix, stride, least);
  require(stride <= dense::longest_side, not_supported,
          "the leading dimension of {} is {}, and the CPU's limit is {}", matrix, stride,
          dense::longest_side);
}

void require_step(Index step, const char* vector) {
  require(step != 0, invalid_value, "the step between the elements of {} is 0", vector);
}

void Series::require_items(Index count) const {
  if (is_list) {
    require_array(static_cast<void* const*>(first.data), count, name);
  } else if (count == 2 && leads_to_an_allocation(first, stride)) {
    require_span(first, 1, 0, name);
    require_span((*this)[1], 1, 0, name);
  } else {
    require_span(first, count, stride, name);
  }
}

dense::Operand Series::operator[](Index item) const {
  dense::Operand result = first;
  if (first.data == nullptr) {
    return result;
  }
  if (!is_list) {
    result.data = static_cast<std::byte*>(first.data) + item * stride * size_of(first.type);
    return result;
  }
  // The pointers are to the lowest elements, which for a vector may be the last.
  result.data = static_cast<void* const*>(first.data)[item];
  if (first.row_step < 0 && result.data != nullptr) {
    result.data = result.block(1 - first.rows, 0, 0, 0).data;
  }
  require_span(result, 1, 0, name);
  return result;
}

}  // namespace weft::cuda::blas
