#include "compiler/cpu/local_atomics.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::cpu {

using namespace llvm;

void lower_local_atomics(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* update = dyn_cast<AtomicRMWInst>(&instruction);
    auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
    if (update && update->getPointerAddressSpace() == ir::local_space) lowerAtomicRMWInst(update);
    if (swap && swap->getPointerAddressSpace() == ir::local_space) lowerAtomicCmpXchgInst(swap);
  }
}

}  // namespace weft::cpu
