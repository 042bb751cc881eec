/* Arrays, and copies to and from them. */
#pragma once

#include "../driver_types.h"

__WEFT_BEGIN_C

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                   enum cudaChannelFormatKind kind);

cudaError_t cudaMallocArray(cudaArray_t* array, const struct cudaChannelFormatDesc* format,
                            size_t width, size_t height __WEFT_DEFAULT(0),
                            unsigned int flags __WEFT_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const struct cudaChannelFormatDesc* format,
                              struct cudaExtent extent, unsigned int flags __WEFT_DEFAULT(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc* format, struct cudaExtent* extent,
                             unsigned int* flags, cudaArray_t array);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc* format, cudaArray_const_t array);

/* Each width and x is in bytes. */
cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t toX, size_t toY, const void* from,
                                size_t pitch, size_t width, size_t height, enum cudaMemcpyKind kind)
    __WEFT_PER_THREAD(cudaMemcpy2DToArray);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t toX, size_t toY, const void* from,
                                     size_t pitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind,
                                     cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpy2DToArrayAsync);
cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t fromX,
                                  size_t fromY, size_t width, size_t height,
                                  enum cudaMemcpyKind kind)
    __WEFT_PER_THREAD(cudaMemcpy2DFromArray);
cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t fromX,
                                       size_t fromY, size_t width, size_t height,
                                       enum cudaMemcpyKind kind,
                                       cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpy2DFromArrayAsync);
cudaError_t cudaMemcpy2DArrayToArray(
    cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX, size_t fromY,
    size_t width, size_t height, enum cudaMemcpyKind kind __WEFT_DEFAULT(cudaMemcpyDeviceToDevice))
    __WEFT_PER_THREAD(cudaMemcpy2DArrayToArray);

/* These run on from the end of one row to the start of the next. */
cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t toX, size_t toY, const void* from,
                              size_t bytes, enum cudaMemcpyKind kind)
    __WEFT_PER_THREAD(cudaMemcpyToArray);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t toX, size_t toY, const void* from,
                                   size_t bytes, enum cudaMemcpyKind kind,
                                   cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpyToArrayAsync);
cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t fromX, size_t fromY,
                                size_t bytes, enum cudaMemcpyKind kind)
    __WEFT_PER_THREAD(cudaMemcpyFromArray);
cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t fromX, size_t fromY,
                                     size_t bytes, enum cudaMemcpyKind kind,
                                     cudaStream_t stream __WEFT_DEFAULT(0))
    __WEFT_PER_THREAD(cudaMemcpyFromArrayAsync);
cudaError_t cudaMemcpyArrayToArray(
    cudaArray_t to, size_t toX, size_t toY, cudaArray_const_t from, size_t fromX, size_t fromY,
    size_t bytes, enum cudaMemcpyKind kind __WEFT_DEFAULT(cudaMemcpyDeviceToDevice))
    __WEFT_PER_THREAD(cudaMemcpyArrayToArray);

__WEFT_END_C
