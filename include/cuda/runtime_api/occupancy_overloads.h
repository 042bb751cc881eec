/* The C++ forms of the occupancy calls, and the search for a block size that rests on them. */
#pragma once

#include "../cuda_runtime_api.h"

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, T kernel,
                                                                        int blockSize,
                                                                        size_t sharedBytes) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, blockSize,
                                                         sharedBytes);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, T kernel, int blockSize, size_t sharedBytes, unsigned int flags) {
  return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void*)kernel,
                                                                  blockSize, sharedBytes, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, T* kernel,
                                                                    int blocks, int blockSize) {
  return ::cudaOccupancyAvailableDynamicSMemPerBlock(sharedBytes, (const void*)kernel, blocks,
                                                     blockSize);
}

/* Finds the largest block size of those that keep the most threads resident. */
template <class SharedBytesOf, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(
    int* minGridSize, int* blockSize, T kernel, SharedBytesOf sharedBytesOf, int blockSizeLimit = 0,
    unsigned int flags = 0) {
  const int warp = 32;
  int device = 0;
  int multiprocessors = 0;
  struct cudaFuncAttributes attributes;
  if (!minGridSize || !blockSize || blockSizeLimit < 0) return cudaErrorInvalidValue;
  if (cudaError_t error = ::cudaFuncGetAttributes(&attributes, (const void*)kernel)) return error;
  if (cudaError_t error = ::cudaGetDevice(&device)) return error;
  if (cudaError_t error =
          ::cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device))
    return error;

  int size = attributes.maxThreadsPerBlock;
  if (blockSizeLimit != 0 && blockSizeLimit < size) size = blockSizeLimit;
  int bestSize = 0;
  int bestBlocks = 0;
  for (; size > 0; size = (size - 1) / warp * warp) {
    int blocks = 0;
    if (cudaError_t error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
            &blocks, (const void*)kernel, size, sharedBytesOf(size), flags))
      return error;
    if (blocks * size > bestBlocks * bestSize) {
      bestSize = size;
      bestBlocks = blocks;
    }
  }
  *minGridSize = bestBlocks * multiprocessors;
  *blockSize = bestSize;
  return cudaSuccess;
}

template <class SharedBytesOf, class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(
    int* minGridSize, int* blockSize, T kernel, SharedBytesOf sharedBytesOf,
    int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel,
                                                                 sharedBytesOf, blockSizeLimit);
}

struct __weft_fixed_shared_bytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeWithFlags(int* minGridSize,
                                                                      int* blockSize, T kernel,
                                                                      size_t sharedBytes = 0,
                                                                      int blockSizeLimit = 0,
                                                                      unsigned int flags = 0) {
  const __weft_fixed_shared_bytes fixed = {sharedBytes};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMemWithFlags(minGridSize, blockSize, kernel,
                                                                 fixed, blockSizeLimit, flags);
}

template <class T>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize,
                                                             T kernel, size_t sharedBytes = 0,
                                                             int blockSizeLimit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeWithFlags(minGridSize, blockSize, kernel, sharedBytes,
                                                     blockSizeLimit);
}
