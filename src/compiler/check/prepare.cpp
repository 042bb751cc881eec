#include "compiler/check/prepare.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/check/meetings.hpp"

namespace weft::check {

using namespace llvm;

namespace {

constexpr StringLiteral source_metadata = "weft.source";
constexpr StringLiteral volatile_metadata = "weft.volatile";
constexpr StringLiteral hold_name = "weft.hold";

/// SYCL's ids and ranges are structs around arrays of up to this length, and are everywhere.
constexpr std::uint64_t longest_coordinates = 3;

bool has_part(const Type* type, function_ref<bool(const Type*)> holds) {
  return holds(type) ||
         any_of(type->subtypes(), [&](const Type* part) { return has_part(part, holds); });
}

/// A struct with pointers is left to be taken apart, which shows where they lead.
bool is_worth_holding(const Type* type) {
  const auto is_long_array = [](const Type* part) {
    return part->isArrayTy() && part->getArrayNumElements() > longest_coordinates;
  };
  return type->isArrayTy() ||
         (has_part(type, is_long_array) && !has_part(type, std::mem_fn(&Type::isPointerTy)));
}

void hold(AllocaInst& variable) {
  IRBuilder<> builder(variable.getParent(), variable.getParent()->getFirstNonPHIOrDbgOrAlloca());
  if (!variable.comesBefore(&*builder.GetInsertPoint())) {
    builder.SetInsertPoint(variable.getNextNode());
  }
  builder.CreateCall(
      variable.getModule()->getOrInsertFunction(hold_name, builder.getVoidTy(), variable.getType()),
      &variable);
}

}  // namespace

void preserve_source(Module& module) {
  MDNode* mark = MDNode::get(module.getContext(), {});
  for (Function& function : module) {
    function.addFnAttr(Attribute::SanitizeThread);
    for (Instruction& instruction : instructions(function)) {
      if (isa<LoadInst, StoreInst>(instruction)) mark_as_in_source(instruction);
      if (instruction.isVolatile()) instruction.setMetadata(volatile_metadata, mark);
      auto* variable = dyn_cast<AllocaInst>(&instruction);
      if (variable && is_worth_holding(variable->getAllocatedType())) hold(*variable);
    }
  }
  Sites sites(module);
  note_returns(module, sites);
}

void release_arrays(Module& module) {
  Function* hold = module.getFunction(hold_name);
  while (hold && !hold->use_empty()) cast<CallInst>(hold->user_back())->eraseFromParent();
}

void mark_as_in_source(Instruction& access) {
  access.setMetadata(source_metadata, MDNode::get(access.getContext(), {}));
}

bool is_in_source(const Instruction& access) { return access.hasMetadata(source_metadata); }

bool was_volatile(const Instruction& access) {
  return access.isVolatile() || access.hasMetadata(volatile_metadata);
}

}  // namespace weft::check
