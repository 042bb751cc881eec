#pragma once

#include <span>

#include "math/random/request.hpp"

/// The last steps to a distribution. Each works in place, on values that are still in the cache.
namespace weft::math::random {

/// From pairs of uniform values to standard normal ones.
template <class Real>
void make_normal(std::span<Real> values);

/// From standard normal values to those of the request.
template <class Real>
void rescale(std::span<Real> values, const Normal<Real>& request);

/// From pseudorandom bits.
void make_poisson(std::span<unsigned> values, const PoissonTable& table);

}  // namespace weft::math::random
