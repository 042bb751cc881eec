// All that a .cu file may use without including anything. cuda_runtime.h includes it.
#pragma once

// These come before the standard headers, whose using-declarations then take them into std.
#include "detail/c_library.h"
#include "detail/c_math.h"

#ifdef __CUDACC_RTC__
#include "detail/nvrtc_library.h"
#else
// CUDA programs count on having these.
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <utility>
#endif

#include "detail/missing_launches.h"
#include "detail/unconstructed.h"
#include "device_functions.h"
#include "device_launch_parameters.h"
#include "math_functions.h"
#include "surface_indirect_functions.h"
#include "texture_indirect_functions.h"
#include "vector_functions.h"

// Libraries ask these to avoid the limits of nvcc's stand-ins for lambdas. Here each is itself.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
