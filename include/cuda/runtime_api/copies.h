/* Copies and fills. */
#pragma once

#include "../driver_types.h"

__WEFT_BEGIN_C

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind)
    __WEFT_PER_THREAD(cudaMemcpy);
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpyAsync);
cudaError_t cudaMemcpy2D(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                         size_t height, enum cudaMemcpyKind kind) __WEFT_PER_THREAD(cudaMemcpy2D);
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpy2DAsync);
cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms* copy) __WEFT_PER_THREAD(cudaMemcpy3D);
cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms* copy,
                              cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpy3DAsync);

cudaError_t cudaMemcpyPeer(void* to, int toDevice, const void* from, int fromDevice, size_t bytes)
    __WEFT_PER_THREAD(cudaMemcpyPeer);
cudaError_t cudaMemcpyPeerAsync(void* to, int toDevice, const void* from, int fromDevice,
                                size_t bytes, cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpyPeerAsync);
cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms* copy)
    __WEFT_PER_THREAD(cudaMemcpy3DPeer);
cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms* copy,
                                  cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpy3DPeerAsync);

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes,
                               size_t offset __WEFT_DEFAULT(0),
                               enum cudaMemcpyKind kind __WEFT_DEFAULT(cudaMemcpyHostToDevice))
    __WEFT_PER_THREAD(cudaMemcpyToSymbol);
cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes,
                                    size_t offset, enum cudaMemcpyKind kind,
                                    cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpyToSymbolAsync);
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes,
                                 size_t offset __WEFT_DEFAULT(0),
                                 enum cudaMemcpyKind kind __WEFT_DEFAULT(cudaMemcpyDeviceToHost))
    __WEFT_PER_THREAD(cudaMemcpyFromSymbol);
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind,
                                      cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpyFromSymbolAsync);

cudaError_t cudaMemset(void* to, int value, size_t bytes) __WEFT_PER_THREAD(cudaMemset);
cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes,
                            cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemsetAsync);
cudaError_t cudaMemset2D(void* to, size_t pitch, int value, size_t width, size_t height)
    __WEFT_PER_THREAD(cudaMemset2D);
cudaError_t cudaMemset2DAsync(void* to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemset2DAsync);
cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
    __WEFT_PER_THREAD(cudaMemset3D);
cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                              cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemset3DAsync);

__WEFT_END_C
