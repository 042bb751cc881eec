#include "compiler/spmd/address_spaces.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/building.hpp"
#include "compiler/ir/dynamic_variables.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/callees.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

void mark_constant_loads(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (load && load->isSimple() && load->getPointerAddressSpace() == ir::constant_space) {
      ir::mark_invariant(instruction);
    }
  }
}

}  // namespace

void find_address_spaces(Module& module, Optimiser& optimiser) {
  if (any_of(module.globals(), ir::is_dynamic_variable)) {
    ir::merge_dynamic_variables(module, "dynamic");
  }
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    optimiser.run(function, "infer-generic-pointers");
    expose_local_variables(function);
    mark_constant_loads(function);
  }
}

}  // namespace weft::spmd
