// cuRAND's device API: generators whose state is a variable of the program's. It needs no library,
// and works in host code too.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

// Programs have come to expect these.
#ifndef __CUDACC_RTC__
#include <stdlib.h>
#include <string.h>

#include <type_traits>
#endif

#include "curand.h"
#include "curand/discrete.h"
#include "curand/generators.h"
#include "curand/reals.h"

#endif
