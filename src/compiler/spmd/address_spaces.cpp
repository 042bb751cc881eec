#include "compiler/spmd/address_spaces.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/callees.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// Programs cast this memory to any type, and the widest has this alignment.
constexpr Align least_dynamic_alignment = Align::Constant<16>();

void merge_dynamic_variables(Module& module) {
  const auto is_dynamic = [](const GlobalVariable& variable) {
    return ir::is_local_variable(&variable) && variable.isDeclaration();
  };
  GlobalVariable* merged = nullptr;
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (&variable == merged || !is_dynamic(variable)) continue;
    if (!merged) {
      merged = new GlobalVariable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0),
                                  false, GlobalValue::ExternalLinkage, nullptr, "dynamic", nullptr,
                                  GlobalValue::NotThreadLocal, ir::local_space);
      merged->setAlignment(least_dynamic_alignment);
    }
    merged->setAlignment(std::max(*merged->getAlign(), variable.getAlign().valueOrOne()));
    variable.replaceAllUsesWith(merged);
    variable.eraseFromParent();
  }
}

void mark_constant_loads(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (load && load->isSimple() && load->getPointerAddressSpace() == ir::constant_space) {
      instruction.setMetadata(LLVMContext::MD_invariant_load,
                              MDNode::get(function.getContext(), {}));
    }
  }
}

}  // namespace

void find_address_spaces(Module& module, Optimiser& optimiser) {
  merge_dynamic_variables(module);
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    optimiser.run(function, "infer-generic-pointers");
    expose_local_variables(function);
    mark_constant_loads(function);
  }
}

}  // namespace weft::spmd
