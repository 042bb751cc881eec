#pragma once

#include <llvm/ADT/SmallPtrSet.h>

#include <optional>
#include <vector>

#include "compiler/spmd/schedule.hpp"

namespace weft::spmd {

/// What follows for control flow when lanes disagree at some branches.
class Divergence {
 public:
  explicit Divergence(const Schedule& schedule);

  /// Records that lanes may disagree at the end of `block`. Returns whether that is news.
  bool add_branch(const llvm::BasicBlock& block);

  [[nodiscard]] bool diverges(const llvm::BasicBlock& block) const { return at(block).diverges; }
  /// Lanes may leave the loop in different trips, or by different exits.
  [[nodiscard]] bool diverges(const llvm::Loop& loop) const { return loops_.contains(&loop); }
  /// Lanes may arrive by different edges or at different times, so its phis have to blend.
  [[nodiscard]] bool joins(const llvm::BasicBlock& block) const { return at(block).joins; }
  /// The block may get only some of the lanes that passed its parent in the schedule.
  [[nodiscard]] bool narrows(const llvm::BasicBlock& block) const;
  /// Whenever one lane runs the block, all do.
  [[nodiscard]] bool has_every_lane(const llvm::BasicBlock& block) const;

 private:
  struct Facts {
    bool diverges = false;
    bool joins = false;
    /// The step of the last branch whose lanes have not all met again here.
    std::optional<unsigned> split_at;
  };

  [[nodiscard]] const Facts& at(const llvm::BasicBlock& block) const {
    return facts_[schedule_.step_of(block)];
  }

  const Schedule& schedule_;
  std::vector<Facts> facts_;
  llvm::SmallPtrSet<const llvm::Loop*, 4> loops_;
};

}  // namespace weft::spmd
