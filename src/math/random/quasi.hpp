#pragma once

#include <memory>
#include <vector>

#include "math/random/directions.hpp"
#include "math/random/request.hpp"

namespace weft::math::random {

/// Sobol's sequence. An array gets the first coordinate of all its points, then the second, and so
/// on. Every run of a job gives the same points.
template <class Word>
class QuasiGenerator {
 public:
  struct Dimension {
    Directions<Word> directions;
    Word first;
  };

  explicit QuasiGenerator(bool is_scrambled) : is_scrambled_(is_scrambled) { set_dimensions(1); }

  [[nodiscard]] std::size_t dimensions() const { return dimensions_->size(); }

  void set_dimensions(unsigned count);
  /// In points. The sequence repeats when a Word overflows.
  void set_offset(Word64 offset) { offset_ = static_cast<Word>(offset); }

  /// For whole points. Bits must be of this Word.
  [[nodiscard]] Job plan(const Request& request) const;
  /// Once the job of that request is sure to run.
  void advance(const Request& request) {
    offset_ += static_cast<Word>(count_of(request) / dimensions());
  }

 private:
  bool is_scrambled_;
  Word offset_ = 0;
  std::shared_ptr<const std::vector<Dimension>> dimensions_;
};

}  // namespace weft::math::random
