// Copies between the host and the device. They are the runtime's, on any device.

#include <optional>

#include "api/cuda/libraries/blas/arguments.hpp"

namespace weft::cuda::blas {
namespace {

/// With no stream, it waits.
void copy(Index rows, Index columns, Index element_bytes, const void* from, Index from_stride,
          void* to, Index to_stride, std::optional<cudaStream_t> stream) {
  require(element_bytes > 0, invalid_value, "an element has {} bytes", element_bytes);
  if (rows == 0 || columns == 0) {
    return;
  }
  const Index stride = std::max(from_stride, to_stride);
  require(1.0 * stride * columns * element_bytes < 0x1p62, invalid_value,
          "{} steps of {} elements of {} bytes are more than any memory", columns, stride,
          element_bytes);
  if (stride == rows) {
    from_stride = to_stride = rows *= std::exchange(columns, 1);
  }
  const std::size_t to_pitch = to_stride * element_bytes;
  const std::size_t from_pitch = from_stride * element_bytes;
  const std::size_t width = rows * element_bytes;
  constexpr cudaMemcpyKind kind = cudaMemcpyDefault;
  if (columns == 1) {  // A pitch has a limit, which a long run may be over.
    library::check(stream ? cudaMemcpyAsync(to, from, width, kind, *stream)
                          : cudaMemcpy(to, from, width, kind));
  } else {
    library::check(
        stream ? cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, columns, kind, *stream)
               : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, columns, kind));
  }
}

template <class... Stream>
void copy_vector(Index n, Index element_bytes, const void* from, Index from_step, void* to,
                 Index to_step, Stream... stream) {
  require_count(n, "n");
  require(from_step > 0 && to_step > 0, invalid_value,
          "the steps are {} and {}, and both must be positive", from_step, to_step);
  copy(1, n, element_bytes, from, from_step, to, to_step, {stream...});
}

template <class... Stream>
void copy_matrix(Index rows, Index columns, Index element_bytes, const void* from, Index from_ld,
                 void* to, Index to_ld, Stream... stream) {
  require_count(rows, "the number of rows");
  require_count(columns, "the number of columns");
  require(std::min(from_ld, to_ld) >= std::max<Index>(rows, 1), invalid_value,
          "the leading dimensions are {} and {}, for {} rows", from_ld, to_ld, rows);
  copy(rows, columns, element_bytes, from, from_ld, to, to_ld, {stream...});
}

}  // namespace

#define WEFT_COPIES(Way, width)                                                           \
  WEFT_ENTRY(Cublas, own, cublas##Way##Vector##width, 6, +copy_vector<>)                  \
  WEFT_ENTRY(Cublas, own, cublas##Way##VectorAsync##width, 7, +copy_vector<cudaStream_t>) \
  WEFT_ENTRY(Cublas, own, cublas##Way##Matrix##width, 7, +copy_matrix<>)                  \
  WEFT_ENTRY(Cublas, own, cublas##Way##MatrixAsync##width, 8, +copy_matrix<cudaStream_t>)

WEFT_COPIES(Set, )
WEFT_COPIES(Get, )
WEFT_COPIES(Set, _64)
WEFT_COPIES(Get, _64)

}  // namespace weft::cuda::blas
