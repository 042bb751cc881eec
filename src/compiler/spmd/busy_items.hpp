#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// Turns guards such as `if (local_id < n)` into the end of the loop over a row.
class BusyItems {
 public:
  explicit BusyItems(const Region& region);

  /// Whether such guards cover all that the region does, apart from handing on uniform values.
  [[nodiscard]] bool is_bounded() const { return is_bounded_; }
  /// Whether no work-item but the first of a row ever does anything.
  [[nodiscard]] bool is_only_first() const;

  /// Emits the number of work-items at the start of a row that may pass them.
  /// `arguments` are the region's.
  llvm::Value* count(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> arguments) const;

  /// What a work-item must have passed to get to some block.
  struct Conditions {
    /// The local id, compared with a limit.
    llvm::SmallVector<std::pair<llvm::CmpInst::Predicate, llvm::Value*>, 2> bounds;
    /// A condition that is the same for the whole row, and its outcome.
    llvm::SmallVector<std::pair<llvm::Value*, bool>, 2> for_row;
  };

 private:
  std::vector<Conditions> busy_blocks_;
  bool is_bounded_ = false;
};

}  // namespace weft::spmd
