#pragma once

#include <cstdint>
#include <memory>

#include "math/random/request.hpp"
#include "math/random/sequence.hpp"

namespace weft::math::random {

/// cuRAND's orderings. Only `seeded` XORWOW and `legacy` MRG32k3a differ from the standard one.
enum class Ordering : std::uint8_t { standard, best, seeded, legacy, dynamic };

/// A pseudorandom generator's settings. A change starts a new sequence, and jobs that were made
/// before it keep the old one. Each run of a job takes the next values of its sequence.
class PseudoGenerator {
 public:
  explicit PseudoGenerator(Engine engine) : engine_(engine) {}

  [[nodiscard]] Engine engine() const { return engine_; }

  void set_seed(Word64 seed);
  void set_ordering(Ordering ordering);
  void set_offset(Word64 offset);

  /// Starts a new sequence. The job seeds it.
  Job restart();

  Job plan(const Request& request);
  /// Once the job of that request is sure to run.
  void advance(const Request& request);

 private:
  const std::shared_ptr<Sequence>& sequence();

  Engine engine_;
  Ordering ordering_ = Ordering::standard;
  Word64 seed_ = 0;
  /// Where a new sequence starts. As in cuRAND, each whole turn adds 1, whatever its size.
  Word64 offset_ = 0;
  /// The values that have been given of a turn that is not over.
  Word64 given_ = 0;
  std::shared_ptr<Sequence> sequence_;
};

}  // namespace weft::math::random
