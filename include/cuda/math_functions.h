/* The mathematics that CUDA adds to <math.h>, for host and device. */
#ifndef __MATH_FUNCTIONS_H__
#define __MATH_FUNCTIONS_H__

#include "host_defines.h"

#if defined(__CUDACC__) && defined(__CUDA__)
#include "detail/c_math.h"
#include "detail/complex_arithmetic.h"
#include "detail/error_functions.h"
#include "detail/host_math.h"
#include "detail/math_overloads.h"
#endif

#endif
