// What the device headers rest on: the compiler's intrinsics, and a few ways to declare functions.
//
// The headers hold portable code. For a GPU, the compiler knows some of their functions by name and
// puts its own in their place, in stored programs too. So no function changes its meaning.
#pragma once

#include "../host_defines.h"

typedef unsigned __weft_words __attribute__((ext_vector_type(4)));

extern "C" {
__device__ void __weft_barrier();
__device__ int __weft_barrier_count(int vote);
__device__ void __weft_grid_barrier();
__device__ int __weft_is_cooperative();

__device__ void __weft_warp_barrier(unsigned mask);
__device__ unsigned __weft_warp_shuffle(unsigned mask, unsigned value, unsigned lane);
__device__ unsigned __weft_warp_ballot(unsigned mask, int vote);
__device__ unsigned __weft_warp_match(unsigned mask, unsigned value);
__device__ unsigned __weft_warp_active();

__device__ void* __weft_allocate(unsigned long bytes);
__device__ void __weft_release(void* memory);
__device__ long long __weft_clock();
__device__ void __weft_pause(unsigned nanoseconds);
__device__ void __weft_assert_failed(const char* expression, const char* file, int line,
                                     const char* function);
__device__ __attribute__((noreturn)) void __weft_trap();

__device__ __weft_words __weft_texture_sample(unsigned long long texture, unsigned form,
                                              unsigned sampler, float x, float y, float z,
                                              int layer);
__device__ __weft_words __weft_texture_fetch(unsigned long long texture, unsigned form,
                                             unsigned sampler, int x, int y, int z, int layer);
__device__ __weft_words __weft_texture_gather(unsigned long long texture, unsigned form, float x,
                                              float y, int channel);
__device__ __weft_words __weft_surface_load(unsigned long long surface, unsigned form,
                                            unsigned boundary, unsigned bytes, int x, int y,
                                            int plane);
__device__ void __weft_surface_store(unsigned long long surface, unsigned form, unsigned boundary,
                                     unsigned bytes, int x, int y, int plane, __weft_words raw);
}

// `nodebug` makes errors and reports point at the caller's line.
#define __WEFT_INLINE inline __attribute__((always_inline, nodebug))
#define __WEFT_DEVICE __device__ __WEFT_INLINE

// Programs define some of CUDA's functions themselves, for old GPUs or for the host. As a template,
// Weft's gives way to theirs.
#define __WEFT_REPLACEABLE template <int = 0>
#define __WEFT_REPLACEABLE_DEVICE __WEFT_REPLACEABLE __WEFT_DEVICE
