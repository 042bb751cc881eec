// The device API's calls that start a state, move it on, and draw its bits.
#pragma once

#include "states.h"

/// States with one seed and different subsequences never meet.
__WEFT_FOR_PSEUDO void curand_init(unsigned long long seed, unsigned long long subsequence,
                                   unsigned long long offset, State* state) {
  using Engine = __weft::random::Pseudo<State>;
  Engine::seed(*state, seed);
  Engine::skip_subsequences(*state, subsequence);
  Engine::skip(*state, offset);
  state->boxmuller_flag = state->boxmuller_flag_double = 0;
  state->boxmuller_extra_double = state->boxmuller_extra = 0;
}

__WEFT_RANDOM void curand_init(const unsigned* directions, unsigned offset,
                               curandStateSobol32* state) {
  __weft::random::Sobol<unsigned>::start(*state, directions, 0, offset);
}
__WEFT_RANDOM void curand_init(const unsigned* directions, unsigned scramble, unsigned offset,
                               curandStateScrambledSobol32* state) {
  __weft::random::Sobol<unsigned>::start(*state, directions, scramble, offset);
}
__WEFT_RANDOM void curand_init(const unsigned long long* directions, unsigned long long offset,
                               curandStateSobol64* state) {
  __weft::random::Sobol<unsigned long long>::start(*state, directions, 0, offset);
}
__WEFT_RANDOM void curand_init(const unsigned long long* directions, unsigned long long scramble,
                               unsigned long long offset, curandStateScrambledSobol64* state) {
  __weft::random::Sobol<unsigned long long>::start(*state, directions, scramble, offset);
}

__WEFT_FOR_PSEUDO void skipahead(unsigned long long draws, State* state) {
  __weft::random::Pseudo<State>::skip(*state, draws);
}
/// Programs name this one's template argument, so it is the pointer, as cuRAND documents.
template <class Pointer, class Engine = decltype(__weft::random::quasi_engine(Pointer()))>
__WEFT_RANDOM void skipahead(unsigned long long draws, Pointer state) {
  Engine::skip(*state, draws);
}

/// What curand_init calls a subsequence is a sequence here, but for MRG32k3a, which has both.
__WEFT_FOR_PSEUDO void skipahead_sequence(unsigned long long count, State* state) {
  __weft::random::Pseudo<State>::skip_subsequences(*state, count);
}
__WEFT_RANDOM void skipahead_sequence(unsigned long long count, curandStateMRG32k3a* state) {
  __weft::random::Mrg32k3a::skip_sequences(*state, count);
}
__WEFT_RANDOM void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a* state) {
  __weft::random::Mrg32k3a::skip_subsequences(*state, count);
}

__WEFT_FOR_PSEUDO unsigned curand(State* state) {
  return __weft::random::Pseudo<State>::next(*state);
}
__WEFT_FOR_QUASI decltype(State::x) curand(State* state) {
  return __weft::random::Quasi<State>::next(*state);
}
__WEFT_RANDOM uint4 curand4(curandStatePhilox4_32_10* state) {
  return __weft::random::Philox::next_four(*state);
}
