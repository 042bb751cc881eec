/* The C++ forms of the calls for batches of copies. */
#pragma once

#include "batch_copies.h"

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T* const* to, U* const* from, const size_t* bytes,
                                               size_t count,
                                               struct cudaMemcpyAttributes* attributes,
                                               size_t* firstCopies, size_t attributeCount,
                                               size_t* failedCopy, cudaStream_t stream) {
  return ::cudaMemcpyBatchAsync((void**)to, (void**)from, (size_t*)bytes, count, attributes,
                                firstCopies, attributeCount, failedCopy, stream);
}

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T* const* to, U* const* from, const size_t* bytes,
                                               size_t count, struct cudaMemcpyAttributes attributes,
                                               size_t* failedCopy, cudaStream_t stream) {
  size_t first = 0;
  return cudaMemcpyBatchAsync(to, from, bytes, count, &attributes, &first, 1, failedCopy, stream);
}

/* The signatures of CUDA 13 */

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T* const* to, U* const* from, const size_t* bytes,
                                               size_t count,
                                               struct cudaMemcpyAttributes* attributes,
                                               size_t* firstCopies, size_t attributeCount,
                                               cudaStream_t stream) {
  return cudaMemcpyBatchAsync(to, from, bytes, count, attributes, firstCopies, attributeCount, NULL,
                              stream);
}

template <class T, class U>
static inline cudaError_t cudaMemcpyBatchAsync(T* const* to, U* const* from, const size_t* bytes,
                                               size_t count, struct cudaMemcpyAttributes attributes,
                                               cudaStream_t stream) {
  return cudaMemcpyBatchAsync(to, from, bytes, count, attributes, NULL, stream);
}

static inline cudaError_t cudaMemcpy3DBatchAsync(size_t count, struct cudaMemcpy3DBatchOp* copies,
                                                 unsigned long long flags, cudaStream_t stream) {
  return ::cudaMemcpy3DBatchAsync(count, copies, NULL, flags, stream);
}
