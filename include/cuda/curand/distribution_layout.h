// What curandCreatePoissonDistribution makes. On a GPU it is NVIDIA's library that does, so the
// layout is theirs. Kernels read none of the members with `host` in their names.
#pragma once

#include "../curand.h"

struct curandHistogramM2_st {
  double *V, *host_V;    // The thresholds of the alias method.
  unsigned *K, *host_K;  // Its aliases.
  unsigned host_gen;
};

struct curandDistributionM2Shift_st {
  curandHistogramM2_st *histogram, *host_histogram;
  unsigned shift;  // The value of the first cell.
  unsigned length;
  unsigned host_gen;
};

struct curandDiscreteDistribution_st {
  curandDiscreteDistribution_st* self_host_ptr;
  curandDistributionM2Shift_st *M2, *host_M2;
  double stddev, mean;
  curandMethod_t method;  // Any but CURAND_M2 means a rounded normal value.
  unsigned host_gen;
};
