#include "compiler/frontend/sycl/scopes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/CFG.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend::sycl {

using namespace llvm;

void restore_scopes(Function& function) {
  for (BasicBlock& start : function) {
    // LLVM tells blocks of one name apart by a number.
    const StringRef scope = StringSwitch<StringRef>(start.getName().rtrim("0123456789"))
                                .Cases({"single_scope", "wavefront_scope"}, ir::group_scope)
                                .Case("workgroup_scope", ir::group_scope)
                                .Cases({"cluster_scope", "device_scope"}, ir::device_scope)
                                .Default("");
    const BasicBlock* fork = start.getUniquePredecessor();
    if (scope.empty() || fork == nullptr || !isa<SwitchInst>(fork->getTerminator())) continue;

    SmallSetVector<BasicBlock*, 8> copy;
    copy.insert(&start);
    for (std::size_t next = 0; next < copy.size(); ++next) {
      if (copy[next]->getName().starts_with("atomic.scope.continue")) continue;
      copy.insert_range(successors(copy[next]));
      for (Instruction& instruction : *copy[next]) {
        if (!instruction.isAtomic()) continue;
        setAtomicSyncScopeID(&instruction, function.getContext().getOrInsertSyncScopeID(scope));
      }
    }
  }
}

}  // namespace weft::frontend::sycl
