#include "compiler/ptx/parameters.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/walks.hpp"
#include "compiler/ptx/inline_calls.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

void work_on_copy(Argument& structure) {
  BasicBlock& start = structure.getParent()->getEntryBlock();
  IRBuilder<> builder(&start, start.begin());
  AllocaInst* copy = builder.CreateAlloca(structure.getParamByValType());
  const Align alignment = structure.getParamAlign().valueOrOne();
  copy->setAlignment(alignment);
  structure.replaceAllUsesWith(copy);
  builder.CreateMemCpy(copy, alignment, &structure, alignment,
                       start.getDataLayout().getTypeAllocSize(structure.getParamByValType()));
}

/// With 32-bit private addresses, the back end cannot pass a structure to a function by value.
void pass_structures_by_address(Function& function) {
  for (Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr() || ir::is_kernel(function) || function.isDeclaration()) continue;
    work_on_copy(parameter);
    parameter.removeAttr(Attribute::ByVal);
  }
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    for (unsigned i = 0; call && i < call->arg_size(); ++i)
      call->removeParamAttr(i, Attribute::ByVal);
  }
}

bool is_read_atomically(const Argument& buffer) {
  return any_of(instructions(buffer.getParent()), [&](const Instruction& instruction) {
    if (!isa<LoadInst>(instruction) || !instruction.isAtomic()) return false;
    return is_contained(ir::objects_behind(getLoadStorePointerOperand(&instruction)), &buffer);
  });
}

void qualify(Argument& parameter, bool is_shared_with_others) {
  if (!parameter.getType()->isPointerTy()) return;
  if (parameter.hasByValAttr()) {
    // The back end takes every pointer in a parameter to be global, even one that was stored there.
    if (!parameter.onlyReadsMemory()) work_on_copy(parameter);
    parameter.addAttr(Attribute::NoAlias);
  } else if (is_shared_with_others && parameter.hasNoAliasAttr() &&
             (!parameter.onlyReadsMemory() || is_read_atomically(parameter))) {
    parameter.removeAttr(Attribute::NoAlias);
  }
}

void fix_group_shape(Function& entry) {
  constexpr std::array sizes = {Intrinsic::nvvm_read_ptx_sreg_ntid_x,
                                Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                Intrinsic::nvvm_read_ptx_sreg_ntid_z};
  constexpr std::array ids = {Intrinsic::nvvm_read_ptx_sreg_tid_x,
                              Intrinsic::nvvm_read_ptx_sreg_tid_y,
                              Intrinsic::nvvm_read_ptx_sreg_tid_z};
  const Attribute shape = entry.getFnAttribute("nvvm.reqntid");
  if (!shape.isValid()) return;
  const SmallVector<StringRef> extents(split(shape.getValueAsString(), ','));
  for (const auto [text, size, id] : zip(extents, sizes, ids)) {
    const APInt extent(32, text, 10);
    for (Instruction& instruction : instructions(entry)) {
      auto* call = dyn_cast<IntrinsicInst>(&instruction);
      if (call == nullptr) continue;
      if (call->getIntrinsicID() == size) {
        call->replaceAllUsesWith(ConstantInt::get(call->getType(), extent));
      } else if (call->getIntrinsicID() == id) {
        call->addRangeRetAttr({APInt::getZero(32), extent});
      }
    }
  }
}

}  // namespace

void qualify_parameters(Module& module, spmd::Optimiser& optimiser) {
  for_each(module, pass_structures_by_address);
  optimiser.run(module, "cgscc(function-attrs)");
  for (Function& entry : module) {
    if (!ir::is_kernel(entry)) continue;
    const bool is_shared_with_others = synchronises(entry);
    for (Argument& parameter : entry.args()) qualify(parameter, is_shared_with_others);
    fix_group_shape(entry);
  }
}

}  // namespace weft::ptx
