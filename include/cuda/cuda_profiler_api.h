/* Accepted, so that instrumented programs run. No profiler listens. */
#pragma once

#include "driver_types.h"

__WEFT_BEGIN_C

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

__WEFT_END_C
