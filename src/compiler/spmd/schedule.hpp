#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace weft::spmd {

/// The order in which vector code visits a function's blocks.
///
/// It is topological, apart from back edges, and both a loop and the blocks that one block
/// dominates are runs without gaps. So lanes that took different ways meet again as early as they
/// can, and a block that no lane reaches is skipped together with all that it dominates.
///
/// The function must be reducible, with its loops in simplified and LCSSA form.
class Schedule {
 public:
  struct Step {
    /// Null for the step that closes a loop, and for the last step, where returns lead.
    llvm::BasicBlock* block = nullptr;
    /// The loop that this step closes.
    llvm::Loop* loop = nullptr;
    /// The nearest step that every lane passes, exactly once, on its way here: the immediate
    /// dominator or, if that is in a loop that has been left, the loop's preheader.
    unsigned parent = 0;
  };

  explicit Schedule(llvm::Function& function);

  [[nodiscard]] llvm::Function& function() const { return function_; }
  [[nodiscard]] const llvm::DominatorTree& dominators() const { return dominators_; }
  [[nodiscard]] const llvm::LoopInfo& loops() const { return loops_; }

  [[nodiscard]] llvm::ArrayRef<Step> steps() const { return steps_; }
  [[nodiscard]] llvm::ArrayRef<llvm::BasicBlock*> blocks() const { return blocks_; }
  [[nodiscard]] unsigned step_of(const llvm::BasicBlock& block) const { return step_.at(&block); }
  [[nodiscard]] const llvm::BasicBlock& parent_of(const llvm::BasicBlock& block) const {
    return *steps_[steps_[step_of(block)].parent].block;
  }
  [[nodiscard]] unsigned close_of(const llvm::Loop& loop) const { return close_.at(&loop); }
  [[nodiscard]] unsigned end() const { return steps_.size() - 1; }

  /// The loop that the edge repeats, if it is a back edge.
  [[nodiscard]] llvm::Loop* repeated_by(const llvm::BasicBlock& from,
                                        const llvm::BasicBlock& to) const;

 private:
  llvm::Function& function_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  std::vector<Step> steps_;
  std::vector<llvm::BasicBlock*> blocks_;
  llvm::DenseMap<const llvm::BasicBlock*, unsigned> step_;
  llvm::DenseMap<const llvm::Loop*, unsigned> close_;
};

}  // namespace weft::spmd
