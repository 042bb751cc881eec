/* The types and constants of the CUDA runtime API. Programs test for this guard by name. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#include "runtime_api/basic_types.h"
#include "runtime_api/device_types.h"
#include "runtime_api/graph_types.h"
#include "runtime_api/launch_types.h"
#include "runtime_api/memory_types.h"
#include "runtime_api/pool_types.h"
#include "runtime_api/texture_types.h"

#endif
