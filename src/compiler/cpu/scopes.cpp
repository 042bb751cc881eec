#include "compiler/cpu/scopes.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::cpu {

using namespace llvm;

void choose_scopes(Module& module) {
  const SyncScope::ID group = module.getContext().getOrInsertSyncScopeID(ir::group_scope);
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      const std::optional<SyncScope::ID> scope = getAtomicSyncScopeID(&instruction);
      if (!scope || scope == SyncScope::SingleThread) continue;
      const bool stays_on_thread = scope == group && isa<FenceInst>(instruction);
      setAtomicSyncScopeID(&instruction,
                           stays_on_thread ? SyncScope::SingleThread : SyncScope::System);
    }
  }
}

}  // namespace weft::cpu
