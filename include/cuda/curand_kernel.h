// cuRAND's device API: generators whose state is a variable of the program's. It needs no library,
// and works in host code too.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"
#include "curand/discrete.h"
#include "curand/generators.h"
#include "curand/reals.h"

#endif
