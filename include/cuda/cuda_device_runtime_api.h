/* Often included by habit. Weft's kernels cannot call the runtime API or launch other kernels. */
#pragma once

#include "cuda_runtime_api.h"
