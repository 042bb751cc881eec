#include "math/random/quasi.hpp"

#include <curand/conversions.h>
#include <curand/sobol.h>

#include <algorithm>
#include <array>

#include "math/random/shaping.hpp"
#include "math/vectorised.hpp"

namespace weft::math::random {
namespace {

namespace kernel = __weft::random;

/// A run stays in the first cache, and is long beside the work of finding its first point.
constexpr std::size_t run_length = 2048;

template <class Word, class Value>
void convert(const Word* words, std::span<Value> values, const Bits<Value>& /*request*/) {
  std::copy_n(words, values.size(), values.begin());
}

template <class Word, class Real>
void convert(const Word* words, std::span<Real> values, const Uniform<Real>& /*request*/) {
  vectorised([=] {
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = kernel::to_uniform(words[index], kernel::As<Real>());
    }
  });
}

template <class Word, class Real>
void convert(const Word* words, std::span<Real> values, const Normal<Real>& request) {
  vectorised([=] {
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = kernel::to_normal(words[index], kernel::As<Real>());
    }
  });
  rescale(values, request);
}

template <class Word>
void convert(const Word* words, std::span<unsigned> values, const Poisson& request) {
  const std::vector<double>& cumulative = request.table->cumulative;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double uniform = kernel::middle_of_step(words[index], kernel::As<double>());
    const auto cell = std::ranges::lower_bound(cumulative, uniform) - cumulative.begin();
    values[index] = request.table->first_count + static_cast<unsigned>(cell);
  }
}

template <class Dimension, class Word>
void write_points(const Dimension& dimension, Word index, std::span<Word> words) {
  using Sobol = kernel::Sobol<Word>;
  Word point = Sobol::point_at(index, dimension.directions.data(), dimension.first);
  for (Word& word : words) {
    word = point;
    point ^= dimension.directions[Sobol::direction_after(index++)];
  }
}

template <class Dimension, class Word, class Kind>
void fill(const std::vector<Dimension>& dimensions, Word offset, const Kind& request, Time time) {
  const std::size_t points = request.values.size() / dimensions.size();
  const std::size_t runs = (points + run_length - 1) / run_length;
  const auto units = static_cast<std::int64_t>(runs * dimensions.size());
  parallel_for(units, time, [&](std::int64_t first_unit, std::int64_t count) {
    std::array<Word, run_length> words;
    for (std::int64_t unit = first_unit; unit < first_unit + count; ++unit) {
      const std::size_t dimension = unit / runs;
      const std::size_t first = unit % runs * run_length;
      const std::size_t length = std::min(run_length, points - first);
      write_points(dimensions[dimension], static_cast<Word>(offset + first),
                   std::span(words.data(), length));
      convert(words.data(), request.values.subspan(dimension * points + first, length), request);
    }
  });
}

}  // namespace

template <class Word>
void QuasiGenerator<Word>::set_dimensions(unsigned count) {
  if (dimensions_ && dimensions() == count) {
    return;
  }
  std::vector<Dimension> dimensions(count);
  for (unsigned index = 0; index < count; ++index) {
    dimensions[index] = {directions_of<Word>(index, is_scrambled_),
                         is_scrambled_ ? scramble_constant_of<Word>(index) : 0};
  }
  dimensions_ = std::make_shared<const std::vector<Dimension>>(std::move(dimensions));
}

template <class Word>
Job QuasiGenerator<Word>::plan(const Request& request) const {
  const Time time = time_of(request);
  return {time, [dimensions = dimensions_, offset = offset_, request, time] {
            std::visit([&](const auto& each) { fill(*dimensions, offset, each, time); }, request);
          }};
}

template class QuasiGenerator<Word32>;
template class QuasiGenerator<Word64>;

}  // namespace weft::math::random
