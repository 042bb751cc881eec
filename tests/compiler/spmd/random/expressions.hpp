#pragma once

#include <random>

#include "compiler/spmd/random/model.hpp"

namespace weft::test {

/// Random choices, and what the code that is being made may use.
class Dice {
 public:
  explicit Dice(Word seed) : engine_(seed), uses_groups_(below(4) != 0) {}

  Word word() { return engine_(); }
  Word below(std::size_t end) { return word() % end; }
  template <class Options>
  auto one_of(const Options& options) {
    return options[below(std::size(options))];
  }

  /// Some kernels never ask about their group, which lets the compiler fuse groups.
  [[nodiscard]] bool uses_groups() const { return uses_groups_; }

 private:
  std::mt19937 engine_;
  bool uses_groups_;
};

Expression uniform_expression(Dice& dice);
Expression expression(Dice& dice, Word depth = 2);
Expression condition(Dice& dice);

}  // namespace weft::test
