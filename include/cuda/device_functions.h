/* The intrinsics of device code. */
#ifndef __DEVICE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__

#include "vector_types.h"

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/synchronise.h"
#endif

#endif
