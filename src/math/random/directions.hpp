#pragma once

#include <array>
#include <limits>

/// What defines each dimension of Sobol's sequence. Those of 32 bits are the high halves of those
/// of 64.
namespace weft::math::random {

inline constexpr unsigned sobol_dimensions = 20000;

template <class Word>
using Directions = std::array<Word, std::numeric_limits<Word>::digits>;

/// Joe and Kuo's, from "Constructing Sobol sequences with better two-dimensional projections"
/// (2008). Scrambling is Matousek's random linear kind, with choices that never change.
template <class Word>
Directions<Word> directions_of(unsigned dimension, bool is_scrambled);

/// The first point of the scrambled sequence. That of the plain one is 0.
template <class Word>
Word scramble_constant_of(unsigned dimension);

}  // namespace weft::math::random
