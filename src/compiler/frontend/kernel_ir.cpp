#include "compiler/frontend/kernel_ir.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/frontend/pack_printf.hpp"
#include "compiler/frontend/return_in_memory.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend {
namespace {

void adopt(llvm::Function& function) {
  if (function.getCallingConv() == llvm::CallingConv::PTX_Kernel) {
    function.setCallingConv(llvm::CallingConv::C);
    if (!function.isDeclaration()) function.addFnAttr(ir::kernel_attribute);
  }
  // In C99 a plain `inline` needs a definition elsewhere too, which OpenCL programs never give.
  if (function.hasAvailableExternallyLinkage()) {
    function.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  function.removeFnAttr(llvm::Attribute::NoInline);
  function.removeFnAttr(llvm::Attribute::OptimizeNone);
  for (llvm::Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<llvm::CallInst>(&instruction)) {
      call->removeFnAttr(llvm::Attribute::NoInline);
    }
  }
}

/// Reports of faults name private arrays and structs. Other names would only cost time and room.
void drop_names(llvm::Function& function) {
  for (llvm::Argument& argument : function.args()) argument.setName("");
  for (llvm::BasicBlock& block : function) {
    block.setName("");
    for (llvm::Instruction& instruction : block) {
      const auto* variable = dyn_cast<llvm::AllocaInst>(&instruction);
      // Clang's own temporaries have a dot in their names, or hold the result.
      const bool is_kept = variable && variable->getAllocatedType()->isAggregateType() &&
                           !variable->getName().contains('.') && variable->getName() != "retval";
      if (!is_kept) instruction.setName("");
    }
  }
}

}  // namespace

void make_kernel_ir(llvm::Module& module) {
  for (llvm::Function& function : module) {
    adopt(function);
    drop_names(function);
  }
  return_in_memory(module);
  pack_printf(module);
}

}  // namespace weft::frontend
