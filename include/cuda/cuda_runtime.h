/* The CUDA runtime API with its C++ overloads and, under weftcc, the device language. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "driver_functions.h"

#ifdef __cplusplus
#include "runtime_api/graph_overloads.h"
#include "runtime_api/overloads.h"
#endif

#ifdef __CUDACC__
#include "device_language.h"
#endif

#endif
