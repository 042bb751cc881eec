// The device API's uniform, normal and log-normal values.
#pragma once

#include "generators.h"
#include "stateless.h"

#define CURAND_2POW32 4294967296.f
#define CURAND_2POW32_DOUBLE 4294967296.
#define CURAND_2POW32_INV (1 / CURAND_2POW32)
#define CURAND_2POW32_INV_DOUBLE (1 / CURAND_2POW32_DOUBLE)
#define CURAND_2POW53_INV_DOUBLE (1 / 9007199254740992.)
#define CURAND_PI_DOUBLE 3.141592653589793
#define CURAND_2PI_DOUBLE (2 * CURAND_PI_DOUBLE)
#define CURAND_2PI 6.2831855f
#define CURAND_2POW32_INV_2PI (CURAND_2POW32_INV * CURAND_2PI)

namespace __weft {
namespace random {

/// Each of these shapes a standard normal value. Its `mark` tells whose a spare value is.
template <class T>
struct Normal {
  using Real = T;
  static constexpr int mark = 1;

  __WEFT_RANDOM Real operator()(Real normal) const { return normal; }
};

template <class T>
struct LogNormal {
  using Real = T;
  static constexpr int mark = 2;
  Real mean, deviation;

  __WEFT_RANDOM float operator()(float normal) const { return expf(mean + deviation * normal); }
  __WEFT_RANDOM double operator()(double normal) const { return exp(mean + deviation * normal); }
};

template <class Engine, class State, class Shape, class Real = typename Shape::Real>
__WEFT_RANDOM Pair<Real> draw_pair(State& state, Shape shape) {
  const Real first = Engine::uniform(state, As<Real>());
  const Pair<Real> pair = to_normal_pair(first, Engine::uniform(state, As<Real>()));
  return {shape(pair.x), shape(pair.y)};
}

template <class State, class Shape>
__WEFT_RANDOM Pair<typename Shape::Real> draw_two(State& state, Shape shape) {
  return draw_pair<Pseudo<State>>(state, shape);
}

/// Two doubles take a whole block, which Philox gives with no branch.
template <template <class> class Shape>
__WEFT_RANDOM Pair<double> draw_two(curandStatePhilox4_32_10& state, Shape<double> shape) {
  Block block(curand4(&state));
  return draw_pair<Block>(block, shape);
}

template <class State, class Shape, class Real>
__WEFT_RANDOM Real draw_one(State& state, Shape shape, int& mark, Real& spare) {
  if (mark == Shape::mark) {
    mark = 0;
    return spare;
  }
  const Pair<Real> pair = draw_two(state, shape);
  mark = Shape::mark;
  spare = pair.y;
  return pair.x;
}

template <class Vector, class Real>
__WEFT_RANDOM Vector to_vector(Pair<Real> pair) {
  return {pair.x, pair.y};
}

template <template <class> class Shape>
__WEFT_RANDOM float4 draw_four(curandStatePhilox4_32_10& state, Shape<float> shape) {
  Block block(curand4(&state));
  const Pair<float> first = draw_pair<Block>(block, shape);
  const Pair<float> second = draw_pair<Block>(block, shape);
  return {first.x, first.y, second.x, second.y};
}

template <template <class> class Shape>
__WEFT_RANDOM double4 draw_four(curandStatePhilox4_32_10& state, Shape<double> shape) {
  const Pair<double> first = draw_two(state, shape);
  const Pair<double> second = draw_two(state, shape);
  return {first.x, first.y, second.x, second.y};
}

}  // namespace random
}  // namespace __weft

// `suffix` ends the names of the functions and of the state's members for that type.
#define __WEFT_REAL_DISTRIBUTIONS(Real, suffix)                                                   \
  __WEFT_FOR_PSEUDO Real curand_uniform##suffix(State* state) {                                   \
    return __weft::random::Pseudo<State>::uniform(*state, __weft::random::As<Real>());            \
  }                                                                                               \
  __WEFT_FOR_QUASI Real curand_uniform##suffix(State* state) {                                    \
    return _curand_uniform##suffix(curand(state));                                                \
  }                                                                                               \
                                                                                                  \
  __WEFT_FOR_PSEUDO Real curand_normal##suffix(State* state) {                                    \
    return draw_one(*state, __weft::random::Normal<Real>(), state->boxmuller_flag##suffix,        \
                    state->boxmuller_extra##suffix);                                              \
  }                                                                                               \
  __WEFT_FOR_QUASI Real curand_normal##suffix(State* state) {                                     \
    return _curand_normal_icdf##suffix(curand(state));                                            \
  }                                                                                               \
  __WEFT_FOR_PSEUDO Real##2 curand_normal2##suffix(State* state) {                                \
    return __weft::random::to_vector<Real##2>(draw_two(*state, __weft::random::Normal<Real>()));  \
  }                                                                                               \
  __WEFT_RANDOM Real##4 curand_normal4##suffix(curandStatePhilox4_32_10* state) {                 \
    return draw_four(*state, __weft::random::Normal<Real>());                                     \
  }                                                                                               \
                                                                                                  \
  __WEFT_FOR_PSEUDO Real curand_log_normal##suffix(State* state, Real mean, Real deviation) {     \
    return draw_one(*state, __weft::random::LogNormal<Real>{mean, deviation},                     \
                    state->boxmuller_flag##suffix, state->boxmuller_extra##suffix);               \
  }                                                                                               \
  __WEFT_FOR_QUASI Real curand_log_normal##suffix(State* state, Real mean, Real deviation) {      \
    return __weft::random::LogNormal<Real>{mean, deviation}(curand_normal##suffix(state));        \
  }                                                                                               \
  __WEFT_FOR_PSEUDO Real##2 curand_log_normal2##suffix(State* state, Real mean, Real deviation) { \
    return __weft::random::to_vector<Real##2>(                                                    \
        draw_two(*state, __weft::random::LogNormal<Real>{mean, deviation}));                      \
  }                                                                                               \
  __WEFT_RANDOM Real##4 curand_log_normal4##suffix(curandStatePhilox4_32_10* state, Real mean,    \
                                                   Real deviation) {                              \
    return draw_four(*state, __weft::random::LogNormal<Real>{mean, deviation});                   \
  }

__WEFT_REAL_DISTRIBUTIONS(float, )
__WEFT_REAL_DISTRIBUTIONS(double, _double)

#undef __WEFT_REAL_DISTRIBUTIONS

/// As in cuRAND, this one has only 32 random bits.
__WEFT_RANDOM double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return _curand_uniform_double(curand(state));
}

__WEFT_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  return _curand_uniform4(curand4(state));
}

__WEFT_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  using __weft::random::Block;
  Block block(curand4(state));
  const double first = Block::uniform(block, __weft::random::As<double>());
  return {first, Block::uniform(block, __weft::random::As<double>())};
}

__WEFT_RANDOM double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  const double2 first = curand_uniform2_double(state);
  const double2 second = curand_uniform2_double(state);
  return {first.x, first.y, second.x, second.y};
}
