#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>

namespace weft::ir {

/// All that `pointer` may lead into, however many steps away. By default LLVM stops after a few.
inline llvm::SmallVector<const llvm::Value*> objects_behind(const llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  return objects;
}

/// Adds the functions that call one of them, those that call these, and so on.
inline void add_callers(llvm::SetVector<llvm::Function*>& functions) {
  for (std::size_t next = 0; next < functions.size(); ++next) {
    for (llvm::User* user : functions[next]->users()) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user)) functions.insert(call->getFunction());
    }
  }
}

}  // namespace weft::ir
