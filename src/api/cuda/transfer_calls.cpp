// The entry points for copies, fills and variables.

#include "api/cuda/registry.hpp"
#include "api/cuda/transfer.hpp"

namespace weft::cuda {
namespace {

/// The stream is found first, so that the failure of a kernel is reported before any other.
template <class Make>
cudaError_t now(const char* entry, Make make) {
  return boundary(entry, [&] {
    Stream& stream = stream_of(nullptr);
    transfer_now(stream, make());
  });
}

template <class Make>
cudaError_t async(const char* entry, cudaStream_t handle, Make make) {
  return boundary(entry, [&] {
    Stream& stream = stream_of(handle);
    transfer_async(stream, make());
  });
}

Transfer make_2d_copy(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  require(height == 0 || (width <= to_pitch && width <= from_pitch), cudaErrorInvalidPitchValue,
          "rows of {} bytes do not fit the pitches {} and {}", width, to_pitch, from_pitch);
  return make_copy({.srcPtr = {const_cast<void*>(from), from_pitch, width, height},
                    .dstPtr = {to, to_pitch, width, height},
                    .extent = {width, height, 1},
                    .kind = kind});
}

Transfer make_peer_copy(const cudaMemcpy3DPeerParms& copy) {
  context_of(copy.srcDevice).check();
  context_of(copy.dstDevice).check();
  return make_copy({copy.srcArray, copy.srcPos, copy.srcPtr, copy.dstArray, copy.dstPos,
                    copy.dstPtr, copy.extent, cudaMemcpyDeviceToDevice});
}

cudaMemcpy3DPeerParms peer_row(void* to, int to_device, const void* from, int from_device,
                               std::size_t bytes) {
  return {.srcPtr = {const_cast<void*>(from), bytes, bytes, 1},
          .srcDevice = from_device,
          .dstPtr = {to, bytes, bytes, 1},
          .dstDevice = to_device,
          .extent = {bytes, 1, 1}};
}

/// Such a copy comes after all earlier work of the three devices, and before all later work.
void copy_between_peers(const cudaMemcpy3DPeerParms& copy) {
  Stream& stream = stream_of(nullptr);
  Transfer transfer = make_peer_copy(copy);
  context_of(copy.srcDevice).legacy_stream().synchronize();
  context_of(copy.dstDevice).legacy_stream().synchronize();
  stream.run(std::move(transfer.command));
}

Transfer make_byte_fill(void* to, std::size_t pitch, int value, std::size_t width,
                        std::size_t height) {
  return make_fill({to, pitch, width, height}, value, 1, {width, height, 1});
}

}  // namespace
}  // namespace weft::cuda

using namespace weft::cuda;

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return now(__func__, [&] { return make_copy(to, from, bytes, kind); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return async(__func__, stream, [&] { return make_copy(to, from, bytes, kind); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return now(__func__,
             [&] { return make_2d_copy(to, to_pitch, from, from_pitch, width, height, kind); });
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return async(__func__, stream,
               [&] { return make_2d_copy(to, to_pitch, from, from_pitch, width, height, kind); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
  return now(__func__, [&] { return make_copy(out(copy, "the copy")); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
  return async(__func__, stream, [&] { return make_copy(out(copy, "the copy")); });
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t bytes) {
  return boundary(__func__,
                  [&] { copy_between_peers(peer_row(to, to_device, from, from_device, bytes)); });
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t stream) {
  return async(__func__, stream,
               [&] { return make_peer_copy(peer_row(to, to_device, from, from_device, bytes)); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* copy) {
  return boundary(__func__, [&] { copy_between_peers(out(copy, "the copy")); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* copy, cudaStream_t stream) {
  return async(__func__, stream, [&] { return make_peer_copy(out(copy, "the copy")); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return now(__func__, [&] { return make_copy_to_symbol(symbol, from, bytes, offset, kind); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return async(__func__, stream,
               [&] { return make_copy_to_symbol(symbol, from, bytes, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return now(__func__, [&] { return make_copy_from_symbol(to, symbol, bytes, offset, kind); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return async(__func__, stream,
               [&] { return make_copy_from_symbol(to, symbol, bytes, offset, kind); });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
  return now(__func__, [&] { return make_byte_fill(to, bytes, value, bytes, 1); });
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return async(__func__, stream, [&] { return make_byte_fill(to, bytes, value, bytes, 1); });
}

cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height) {
  return now(__func__, [&] { return make_byte_fill(to, pitch, value, width, height); });
}

cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return async(__func__, stream, [&] { return make_byte_fill(to, pitch, value, width, height); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return now(__func__, [&] { return make_fill(to, value, 1, extent); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return async(__func__, stream, [&] { return make_fill(to, value, 1, extent); });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return boundary(__func__, [&] {
    out(pointer, "the place for the pointer") = find_variable(current_context(), symbol).data();
  });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return boundary(__func__, [&] {
    out(bytes, "the place for the size") = find_variable(current_context(), symbol).size();
  });
}
