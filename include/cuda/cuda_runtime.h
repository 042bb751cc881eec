/* The CUDA runtime API with its C++ overloads and, under weftcc, the device language. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

/* First, since its overloads must come before those of any standard header. */
#ifdef __CUDACC__
#include "device_language.h"
#endif

#include "builtin_types.h"
#include "channel_descriptor.h"
#include "cuda_runtime_api.h"
#include "driver_functions.h"
#include "library_types.h"
#include "vector_functions.h"

#if defined(__cplusplus) && !defined(__CUDACC_RTC__)
#include <utility> /* Programs have come to expect it. */

#include "runtime_api/batch_overloads.h"
#include "runtime_api/graph_overloads.h"
#include "runtime_api/occupancy_overloads.h"
#include "runtime_api/overloads.h"
#endif

#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
#include "runtime_api/early_registration.h"
#endif

#endif
