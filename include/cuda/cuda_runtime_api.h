/* The functions of the CUDA runtime API, for C and C++. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#define CUDART_VERSION 12080

#include "driver_types.h"
#include "runtime_api/arrays.h"
#include "runtime_api/batch_copies.h"
#include "runtime_api/copies.h"
#include "runtime_api/devices.h"
#include "runtime_api/graphs.h"
#include "runtime_api/launches.h"
#include "runtime_api/libraries.h"
#include "runtime_api/memory.h"
#include "runtime_api/pools.h"
#include "runtime_api/streams.h"
#include "runtime_api/textures.h"

#endif
