/* Names for the objects of the driver API. */
#pragma once

#include "../cuda.h"
#include "nvToolsExt.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static __inline__ void nvtxNameCuDeviceA(CUdevice device, const char* text) {}
static __inline__ void nvtxNameCuDeviceW(CUdevice device, const wchar_t* text) {}
static __inline__ void nvtxNameCuContextA(CUcontext context, const char* text) {}
static __inline__ void nvtxNameCuContextW(CUcontext context, const wchar_t* text) {}
static __inline__ void nvtxNameCuStreamA(CUstream stream, const char* text) {}
static __inline__ void nvtxNameCuStreamW(CUstream stream, const wchar_t* text) {}
static __inline__ void nvtxNameCuEventA(CUevent event, const char* text) {}
static __inline__ void nvtxNameCuEventW(CUevent event, const wchar_t* text) {}

#pragma GCC diagnostic pop
