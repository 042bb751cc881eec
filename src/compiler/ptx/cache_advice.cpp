#include "compiler/ptx/cache_advice.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/building.hpp"
#include "compiler/ir/walks.hpp"
#include "compiler/ptx/copies.hpp"
#include "compiler/ptx/functions.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

/// Marks the loads of `__ldg` for as long as the optimiser works. It keeps this, and draws nothing
/// from it.
constexpr unsigned read_only_mark = LLVMContext::MD_nontemporal;

SmallPtrSet<const Value*, 8> objects_written_by(const Function& function) {
  SmallPtrSet<const Value*, 8> written;
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
      written.insert_range(ir::objects_behind(store->getPointerOperand()));
    } else if (isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) {
      written.insert_range(ir::objects_behind(instruction.getOperand(0)));
    }
  }
  return written;
}

void advise(Function& function, bool is_read_only) {
  Value* from = std::prev(function.arg_end());
  for (User* user : SmallVector<User*>(from->users())) {
    if (auto* copy = dyn_cast<MemCpyInst>(user)) expand_copy(*copy);
  }
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (load == nullptr || getUnderlyingObject(load->getPointerOperand()) != from) continue;
    if (is_read_only) {
      Constant* one = ConstantInt::get(Type::getInt32Ty(load->getContext()), 1);
      load->setMetadata(read_only_mark,
                        MDNode::get(load->getContext(), ConstantAsMetadata::get(one)));
    } else {
      load->setVolatile(true);
    }
  }
}

}  // namespace

void follow_cache_advice(Module& module, spmd::Optimiser& optimiser) {
  for (Function& function : module) {
    for (Instruction& each : instructions(function)) each.setMetadata(read_only_mark, nullptr);
    const StringRef name = builtin_name(function);
    if (name != "__ldg" && name != "__ldcg" && name != "__ldcv") continue;
    optimiser.run(function, "mem2reg");
    advise(function, name == "__ldg");
  }
}

void use_read_only_cache(Module& module) {
  for (Function& function : module) {
    const auto written = objects_written_by(function);
    for (Instruction& instruction : instructions(function)) {
      auto* load = dyn_cast<LoadInst>(&instruction);
      if (load == nullptr || !load->hasMetadata(read_only_mark)) continue;
      load->setMetadata(read_only_mark, nullptr);
      if (none_of(ir::objects_behind(load->getPointerOperand()),
                  [&](const Value* object) { return written.contains(object); })) {
        ir::mark_invariant(*load);
      }
    }
  }
}

}  // namespace weft::ptx
