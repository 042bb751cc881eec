// The tables that programs hand to the device API.

#include "api/cuda/libraries/random/generator.hpp"

// After curand.hpp, which decides what is exported.
#include <curand/distribution_layout.h>

#include <map>
#include <mutex>

#include "core/check/guarded_memory.hpp"

namespace weft::cuda::random {
namespace {

using math::random::sobol_dimensions;

/// A table with a row for each dimension. It lasts as long as the process.
template <class Row>
Row* make_table(Row (*row_of)(unsigned dimension)) {
  auto* const rows = new Row[sobol_dimensions];
  for (unsigned dimension = 0; dimension < sobol_dimensions; ++dimension) {
    rows[dimension] = row_of(dimension);
  }
  return rows;
}

template <class Word, bool IsScrambled>
math::random::Directions<Word>* all_directions() {
  static auto* const table = make_table(+[](unsigned dimension) {
    return math::random::directions_of<Word>(dimension, IsScrambled);
  });
  return table;
}

template <class Word, curandDirectionVectorSet_t Plain, curandDirectionVectorSet_t Scrambled>
void get_directions(Word (**vectors)[8 * sizeof(Word)], curandDirectionVectorSet_t set) {
  auto*& result = out(vectors, "the place for the vectors");
  require(set == Plain || set == Scrambled, CURAND_STATUS_OUT_OF_RANGE,
          "{} is not a set of {}-bit direction vectors", static_cast<int>(set), 8 * sizeof(Word));
  result = reinterpret_cast<Word(*)[8 * sizeof(Word)]>(set == Plain ? all_directions<Word, false>()
                                                                    : all_directions<Word, true>());
}

template <class Word>
void get_scramble_constants(Word** constants) {
  static Word* const table = make_table(math::random::scramble_constant_of<Word>);
  out(constants, "the place for the constants") = table;
}

/// A table with the records that lead kernels to it.
struct Distribution {
  explicit Distribution(double lambda) : table(lambda) {
    if (check::is_on()) {
      const auto bytes_of = [](const auto& object) { return std::as_bytes(std::span(&object, 1)); };
      for (const std::span<const std::byte> part :
           {bytes_of(*this), std::as_bytes(std::span(table.thresholds)),
            std::as_bytes(std::span(table.aliases))}) {
        check::lend(this, part, check::Storage::scratch);
      }
    }
  }
  Distribution(const Distribution&) = delete;
  Distribution& operator=(const Distribution&) = delete;
  ~Distribution() {
    if (check::is_on()) {
      check::recall(this);
    }
  }

  math::random::PoissonTable table;
  curandHistogramM2_st cells{.V = table.thresholds.data(), .K = table.aliases.data()};
  curandDistributionM2Shift_st range{.histogram = &cells,
                                     .shift = table.first_count,
                                     .length = static_cast<unsigned>(table.aliases.size())};
  curandDiscreteDistribution_st record{.M2 = &range, .method = CURAND_M2};
};

/// Kernels follow the handle, so it cannot be a slot as others are.
struct Distributions {
  static Distributions& instance() {
    static auto* const all = new Distributions;
    return *all;
  }

  std::mutex mutex;
  std::map<curandDiscreteDistribution_t, std::unique_ptr<Distribution>> live;
};

void create_distribution(double lambda, curandDiscreteDistribution_t* handle) {
  curandDiscreteDistribution_t& result = out(handle, "the place for the distribution");
  require_lambda(lambda);
  auto distribution = std::make_unique<Distribution>(lambda);
  result = &distribution->record;
  Distributions& all = Distributions::instance();
  const std::scoped_lock lock(all.mutex);
  all.live.emplace(result, std::move(distribution));
}

void destroy_distribution(curandDiscreteDistribution_t handle) {
  // As with cudaFree, kernels that have been launched may still use it.
  library::check(cudaDeviceSynchronize());
  Distributions& all = Distributions::instance();
  const std::scoped_lock lock(all.mutex);
  require(all.live.erase(handle) == 1, CURAND_STATUS_NOT_INITIALIZED,
          "{} is not a live distribution", static_cast<const void*>(handle));
}

}  // namespace

WEFT_ENTRY(Curand, host, curandGetDirectionVectors32, 2,
           get_directions<unsigned, CURAND_DIRECTION_VECTORS_32_JOEKUO6,
                          CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6>)
WEFT_ENTRY(Curand, host, curandGetDirectionVectors64, 2,
           get_directions<unsigned long long, CURAND_DIRECTION_VECTORS_64_JOEKUO6,
                          CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6>)
WEFT_ENTRY(Curand, host, curandGetScrambleConstants32, 1, get_scramble_constants<unsigned>)
WEFT_ENTRY(Curand, host, curandGetScrambleConstants64, 1,
           get_scramble_constants<unsigned long long>)
WEFT_ENTRY(Curand, host, curandCreatePoissonDistribution, 2, create_distribution)
WEFT_ENTRY(Curand, host, curandDestroyDistribution, 1, destroy_distribution)

}  // namespace weft::cuda::random
