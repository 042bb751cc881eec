#include "math/random/pseudo.hpp"

#include <utility>

namespace weft::math::random {
namespace {

Layout layout_of(Engine engine, Ordering ordering) {
  switch (engine) {
    case Engine::xorwow:
      return {engine, 4096, ordering == Ordering::seeded};
    case Engine::mrg32k3a:
      return {engine, ordering == Ordering::legacy ? 4096U : 81920U};
    case Engine::philox:
      break;
  }
  return {engine, 65536};
}

}  // namespace

void PseudoGenerator::set_seed(Word64 seed) {
  if (std::exchange(seed_, seed) != seed) {
    sequence_.reset();
  }
}

void PseudoGenerator::set_ordering(Ordering ordering) {
  if (std::exchange(ordering_, ordering) != ordering) {
    sequence_.reset();
  }
}

void PseudoGenerator::set_offset(Word64 offset) {
  offset_ = offset;
  given_ = 0;
  sequence_.reset();
}

Job PseudoGenerator::restart() {
  sequence_.reset();
  return {sequence()->time_to_seed(), [sequence = sequence()] { sequence->seed_lanes(); }};
}

Job PseudoGenerator::plan(const Request& request) {
  return {time_of(request), [sequence = sequence(), request] { sequence->fill(request); }};
}

void PseudoGenerator::advance(const Request& request) {
  const unsigned size = turn_size(engine_, is_normal(request));
  given_ += count_of(request);
  offset_ += given_ / size;
  given_ %= size;
}

const std::shared_ptr<Sequence>& PseudoGenerator::sequence() {
  if (!sequence_) {
    if (offset_ == 0) {
      offset_ = given_;  // Until the very first turn is over, cuRAND counts values instead.
    }
    sequence_ = Sequence::make(layout_of(engine_, ordering_), seed_, offset_);
    given_ = offset_ % turn_size(engine_);
  }
  return sequence_;
}

}  // namespace weft::math::random
