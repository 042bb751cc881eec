// The entry points for copies in which an array is one row or a rectangle of bytes.

#include <algorithm>

#include "api/cuda/array.hpp"
#include "api/cuda/transfer.hpp"

namespace weft::cuda {
namespace {

/// An array and a place in it, or else a pointer and a pitch.
struct End {
  cudaArray_const_t array = nullptr;
  std::size_t x = 0;
  std::size_t y = 0;
  const void* pointer = nullptr;
  std::size_t pitch = 0;

  /// Refuses a null handle, which would pass for a pointer.
  static End in(cudaArray_const_t array, std::size_t x, std::size_t y) {
    array_of(array);
    return {array, x, y};
  }

  [[nodiscard]] cudaPitchedPtr rows_for(const cudaExtent& part) const {
    return array != nullptr
               ? array_of(array).rows_for({x, y, 0}, part)
               : cudaPitchedPtr{const_cast<void*>(pointer), pitch, part.width, part.height};
  }
  /// A pointer has one endless row.
  [[nodiscard]] std::size_t row_bytes() const {
    return array != nullptr ? array_of(array).layout.row_bytes() : SIZE_MAX;
  }
  /// Whether rows of `width` bytes follow each other from here.
  [[nodiscard]] bool has_rows_of(std::size_t width) const {
    return array == nullptr || (x == 0 && width == row_bytes());
  }
  void advance(std::size_t bytes) {
    if (array == nullptr) {
      pointer = static_cast<const std::byte*>(pointer) + bytes;
      return;
    }
    y += (x + bytes) / row_bytes();
    x = (x + bytes) % row_bytes();
  }
};

using Transfers = std::vector<Transfer>;

Transfers rectangle(const End& to, const End& from, std::size_t width, std::size_t height,
                    cudaMemcpyKind kind) {
  const cudaExtent extent{width, height, 1};
  return {make_copy({.srcPos = {from.x, from.y, 0},
                     .srcPtr = from.rows_for(extent),
                     .dstPos = {to.x, to.y, 0},
                     .dstPtr = to.rows_for(extent),
                     .extent = extent,
                     .kind = kind})};
}

Transfers run_of_bytes(End to, End from, std::size_t bytes, cudaMemcpyKind kind) {
  require(to.x < to.row_bytes() && from.x < from.row_bytes(), cudaErrorInvalidValue,
          "an offset is past the end of its array's rows");
  Transfers pieces;
  while (bytes != 0) {
    const std::size_t width = std::min({bytes, to.row_bytes() - to.x, from.row_bytes() - from.x});
    const std::size_t height = to.has_rows_of(width) && from.has_rows_of(width) ? bytes / width : 1;
    to.pitch = from.pitch = width;
    pieces.push_back(rectangle(to, from, width, height, kind).front());
    to.advance(width * height);
    from.advance(width * height);
    bytes -= width * height;
  }
  return pieces;
}

template <class Make>
cudaError_t submit(const char* entry, cudaStream_t handle, void (*transfer)(Stream&, Transfer),
                   Make make) {
  return boundary(entry, [&] {
    Stream& stream = stream_of(handle);
    for (Transfer& piece : make()) {
      transfer(stream, std::move(piece));
    }
  });
}

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t to_x, size_t to_y, const void* from,
                                size_t pitch, size_t width, size_t height, cudaMemcpyKind kind) {
  return submit(__func__, nullptr, transfer_now, [&] {
    return rectangle(End::in(to, to_x, to_y), {.pointer = from, .pitch = pitch}, width, height,
                     kind);
  });
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t to_x, size_t to_y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return submit(__func__, stream, transfer_async, [&] {
    return rectangle(End::in(to, to_x, to_y), {.pointer = from, .pitch = pitch}, width, height,
                     kind);
  });
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t from_x,
                                  size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return submit(__func__, nullptr, transfer_now, [&] {
    return rectangle({.pointer = to, .pitch = pitch}, End::in(from, from_x, from_y), width, height,
                     kind);
  });
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from,
                                       size_t from_x, size_t from_y, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream) {
  return submit(__func__, stream, transfer_async, [&] {
    return rectangle({.pointer = to, .pitch = pitch}, End::in(from, from_x, from_y), width, height,
                     kind);
  });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return submit(__func__, nullptr, transfer_now, [&] {
    return rectangle(End::in(to, to_x, to_y), End::in(from, from_x, from_y), width, height, kind);
  });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t to_x, size_t to_y, const void* from,
                              size_t bytes, cudaMemcpyKind kind) {
  return submit(__func__, nullptr, transfer_now, [&] {
    return run_of_bytes(End::in(to, to_x, to_y), {.pointer = from}, bytes, kind);
  });
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t to_x, size_t to_y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return submit(__func__, stream, transfer_async, [&] {
    return run_of_bytes(End::in(to, to_x, to_y), {.pointer = from}, bytes, kind);
  });
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t from_x, size_t from_y,
                                size_t bytes, cudaMemcpyKind kind) {
  return submit(__func__, nullptr, transfer_now, [&] {
    return run_of_bytes({.pointer = to}, End::in(from, from_x, from_y), bytes, kind);
  });
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return submit(__func__, stream, transfer_async, [&] {
    return run_of_bytes({.pointer = to}, End::in(from, from_x, from_y), bytes, kind);
  });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   cudaMemcpyKind kind) {
  return submit(__func__, nullptr, transfer_now, [&] {
    return run_of_bytes(End::in(to, to_x, to_y), End::in(from, from_x, from_y), bytes, kind);
  });
}
