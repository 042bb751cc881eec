#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace weft::spmd {

/// The functions that could not be inlined, and must be told which work-item calls them.
struct Callees {
  llvm::SetVector<llvm::Function*> functions;
  /// The local variables that any of them uses.
  llvm::SetVector<llvm::GlobalVariable*> variables;
  /// A pointer may lead to any function whose address is taken, so they are all here or none is.
  bool include_pointees = false;
  /// One of them waits for other work-items.
  bool may_suspend = false;

  [[nodiscard]] bool needs_work_item(const llvm::Instruction& instruction) const;
  [[nodiscard]] bool are_called_by(const llvm::Function& caller) const;
};

Callees find_callees(llvm::Module& module);

/// Whether its own body has an intrinsic or a local variable.
bool uses_work_item(const llvm::Function& function);

/// Makes local variables operands of instructions, where they were hidden in constants.
void expose_local_variables(llvm::Function& function);
llvm::SetVector<llvm::GlobalVariable*> local_variables(llvm::Function& function);

}  // namespace weft::spmd
