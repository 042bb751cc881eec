#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

#include <vector>

/// What a debugger can print.
namespace weft::debug {

/// Describes the variables outside the stack as the CPU has them.
///
/// In:  functions that have not been inlined, and descriptions that name a GPU's address spaces.
/// Out: plain addresses. A function that uses a local variable holds its address in a slot, and
///      describes it through that, since each group has its own.
void describe_memory(llvm::Module& module);

/// Keeps the declarations of variables while functions are rebuilt, which would drop them.
class Declarations {
 public:
  /// Takes them out of `module`, whose inlining is done, and adds the ids to every frame.
  Declarations(llvm::Module& module, bool is_cuda);

  /// Runs passes on `function` that would otherwise move its variables to registers.
  void keep_in_memory(llvm::Function& function, llvm::function_ref<void()> passes) const;

  /// Puts each back beside its variable.
  void restore() const;

 private:
  struct Declaration {
    llvm::WeakTrackingVH address;
    llvm::DILocalVariable* variable;
    llvm::DIExpression* expression;
    const llvm::DILocation* line;
  };

  void take_from(llvm::Function& function);
  void add_ids(llvm::Function& function, bool is_cuda);

  std::vector<Declaration> all_;
};

}  // namespace weft::debug
