#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <variant>

#include "math/parallel.hpp"
#include "math/random/poisson.hpp"

/// What a generator can be asked for: an array, and the distribution to fill it from.
namespace weft::math::random {

using Word32 = unsigned;
using Word64 = unsigned long long;

template <class Word>
struct Bits {
  std::span<Word> values;
};

template <class Real>
struct Uniform {
  std::span<Real> values;
};

template <class Real>
struct Normal {
  std::span<Real> values;
  Real mean;
  Real deviation;
  bool is_logarithmic;  ///< The values are the exponentials of normal ones.
};

struct Poisson {
  std::span<unsigned> values;
  std::shared_ptr<const PoissonTable> table;
};

using Request = std::variant<Bits<Word32>, Bits<Word64>, Uniform<float>, Uniform<double>,
                             Normal<float>, Normal<double>, Poisson>;

inline std::size_t count_of(const Request& request) {
  return std::visit([](const auto& each) { return each.values.size(); }, request);
}

inline bool is_normal(const Request& request) {
  return std::holds_alternative<Normal<float>>(request) ||
         std::holds_alternative<Normal<double>>(request);
}

inline Time time_of(const Request& request) {
  return Time(static_cast<double>(count_of(request)) * (is_normal(request) ? 3 : 1));
}

/// Work to run later. It needs nothing more of the generator that made it.
struct Job {
  Time time;
  std::function<void()> run;
};

}  // namespace weft::math::random
