// The device API's states, laid out as NVIDIA's are, and the engine that runs each.
#pragma once

#include "../vector_types.h"
#include "mrg32k3a.h"
#include "philox.h"
#include "sobol.h"
#include "xorwow.h"

// Normal values come in pairs. A state keeps the second for the next call.
#define __WEFT_SPARE_VALUES  \
  int boxmuller_flag;        \
  int boxmuller_flag_double; \
  float boxmuller_extra;     \
  double boxmuller_extra_double;

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  __WEFT_SPARE_VALUES
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  __WEFT_SPARE_VALUES
} curandStateMRG32k3a_t;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;
  __WEFT_SPARE_VALUES
} curandStatePhilox4_32_10_t;

#undef __WEFT_SPARE_VALUES

typedef struct curandStateSobol32 {
  unsigned i, x, c, direction_vectors[32];
} curandStateSobol32_t;

typedef struct curandStateScrambledSobol32 {
  unsigned i, x, c, direction_vectors[32];
} curandStateScrambledSobol32_t;

typedef struct curandStateSobol64 {
  unsigned long long i, x, c, direction_vectors[64];
} curandStateSobol64_t;

typedef struct curandStateScrambledSobol64 {
  unsigned long long i, x, c, direction_vectors[64];
} curandStateScrambledSobol64_t;

namespace __weft {
namespace random {

/// These are only for decltype. A function that takes one kind of state names its engine with one
/// of the aliases below, and so is no candidate for the other kind.
__host__ __device__ Xorwow pseudo_engine(curandStateXORWOW*);
__host__ __device__ Mrg32k3a pseudo_engine(curandStateMRG32k3a*);
__host__ __device__ Philox pseudo_engine(curandStatePhilox4_32_10*);
__host__ __device__ Sobol<unsigned> quasi_engine(curandStateSobol32*);
__host__ __device__ Sobol<unsigned> quasi_engine(curandStateScrambledSobol32*);
__host__ __device__ Sobol<unsigned long long> quasi_engine(curandStateSobol64*);
__host__ __device__ Sobol<unsigned long long> quasi_engine(curandStateScrambledSobol64*);

template <class State>
using Pseudo = decltype(pseudo_engine(static_cast<State*>(nullptr)));
template <class State>
using Quasi = decltype(quasi_engine(static_cast<State*>(nullptr)));

}  // namespace random
}  // namespace __weft

// Each begins a function for any `State` of that kind.
#define __WEFT_FOR_PSEUDO                                          \
  template <class State, __weft::random::Pseudo<State>* = nullptr> \
  __WEFT_RANDOM
#define __WEFT_FOR_QUASI                                          \
  template <class State, __weft::random::Quasi<State>* = nullptr> \
  __WEFT_RANDOM
