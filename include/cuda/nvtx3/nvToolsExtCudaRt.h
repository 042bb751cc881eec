/* Names for the objects of the runtime API. */
#pragma once

#include "../driver_types.h"
#include "nvToolsExt.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static __inline__ void nvtxNameCudaDeviceA(int device, const char* text) {}
static __inline__ void nvtxNameCudaDeviceW(int device, const wchar_t* text) {}
static __inline__ void nvtxNameCudaStreamA(cudaStream_t stream, const char* text) {}
static __inline__ void nvtxNameCudaStreamW(cudaStream_t stream, const wchar_t* text) {}
static __inline__ void nvtxNameCudaEventA(cudaEvent_t event, const char* text) {}
static __inline__ void nvtxNameCudaEventW(cudaEvent_t event, const wchar_t* text) {}

#pragma GCC diagnostic pop
