#include "compiler/ptx/cache_advice.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/ptx/copies.hpp"
#include "compiler/ptx/functions.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

void advise(Function& function, bool is_read_only) {
  Value* from = std::prev(function.arg_end());
  for (User* user : SmallVector<User*>(from->users())) {
    if (auto* copy = dyn_cast<MemCpyInst>(user)) expand_copy(*copy);
  }
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (load == nullptr || getUnderlyingObject(load->getPointerOperand()) != from) continue;
    if (is_read_only) {
      load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
    } else {
      load->setVolatile(true);
    }
  }
}

}  // namespace

void follow_cache_advice(Module& module, spmd::Optimiser& optimiser) {
  for (Function& function : module) {
    const StringRef name = builtin_name(function);
    if (name != "__ldg" && name != "__ldcg" && name != "__ldcv") continue;
    optimiser.run(function, "mem2reg");
    advise(function, name == "__ldg");
  }
}

}  // namespace weft::ptx
