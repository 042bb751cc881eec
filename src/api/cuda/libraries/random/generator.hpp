#pragma once

#include <memory>
#include <variant>

#include "api/cuda/libraries/random/curand.hpp"
#include "math/random/pseudo.hpp"
#include "math/random/quasi.hpp"

namespace weft::cuda::random {

using Pseudo = math::random::PseudoGenerator;
using Quasi32 = math::random::QuasiGenerator<math::random::Word32>;
using Quasi64 = math::random::QuasiGenerator<math::random::Word64>;

struct Generator {
  using Handle = curandGenerator_t;
  static constexpr const char* noun = "generator";
  static constexpr curandStatus_t invalid = CURAND_STATUS_NOT_INITIALIZED;

  /// A host generator does it at once, and another in its stream.
  void submit(math::random::Job job) const {
    if (is_on_host) {
      job.run();
    } else {
      library::enqueue(stream, job.time, std::move(job.run));
    }
  }

  std::variant<Pseudo, Quasi32, Quasi64> source;
  bool is_on_host;
  cudaStream_t stream = nullptr;
  /// The latest, since programs tend to ask for the same again.
  std::shared_ptr<const math::random::PoissonTable> poisson;
};

inline void require_lambda(double lambda) {
  constexpr double most = math::random::PoissonTable::most_lambda;
  require(lambda > 0 && lambda <= most, CURAND_STATUS_OUT_OF_RANGE,
          "lambda is {}, and must be above 0 and at most {}", lambda, most);
}

}  // namespace weft::cuda::random
