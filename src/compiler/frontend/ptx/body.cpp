#include "compiler/frontend/ptx/body.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/frontend/ptx/globals.hpp"
#include "compiler/frontend/ptx/instructions/table.hpp"
#include "compiler/ir/building.hpp"

namespace weft::frontend::ptx {

using llvm::AllocaInst;
using llvm::BasicBlock;

void Body::translate(const Block& block, Scope& scope) {
  for (const auto& statement : block.statements) {
    if (const auto* label = std::get_if<Label>(&statement)) scope.declare(*label, new_block());
    if (const auto* targets = std::get_if<BranchTargets>(&statement)) scope.declare(*targets);
  }
  for (const auto& statement : block.statements) {
    std::visit([&](const auto& each) { add(each, scope); }, statement);
  }
}

AllocaInst* Body::allocate(llvm::Type* type) { return ir::allocate_in(function_, type); }

Symbol Body::allocate(const Variable& variable) {
  AllocaInst* place = allocate(llvm::ArrayType::get(builder.getInt8Ty(), variable.bytes));
  place->setAlignment(llvm::Align(variable.alignment));
  place->setName(variable.name);
  return {place, variable.space, variable.type, variable.length, variable.bytes};
}

llvm::Value* Body::carry() {
  if (!carry_) carry_ = allocate(builder.getInt1Ty());
  return carry_;
}

BasicBlock* Body::new_block() { return BasicBlock::Create(builder.getContext(), "", &function_); }

void Body::add(const Instruction& instruction, Scope& scope) {
  if (source == Source::module) {
    builder.SetCurrentDebugLocation(llvm::DILocation::get(builder.getContext(), instruction.line, 0,
                                                          function_.getSubprogram()));
  }
  Step step(*this, scope, instruction);
  if (!instruction.guard) return translate_instruction(step);

  BasicBlock* guarded = new_block();
  BasicBlock* after = new_block();
  builder.CreateCondBr(step.read(*instruction.guard, pred), guarded, after);
  builder.SetInsertPoint(guarded);
  translate_instruction(step);
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

void Body::add(const Variable& variable, Scope& scope) {
  if (variable.space == Space::reg) {
    scope.declare_registers(variable);
  } else if (variable.space == Space::local || variable.space == Space::param) {
    scope.declare(variable.name, allocate(variable));
  } else {
    scope.declare(variable.name, declare_global(variable, *function_.getParent()));
    initialise_global(variable, scope);
  }
}

void Body::add(const Label& label, Scope& scope) {
  BasicBlock* block = scope.find_label(label.name);
  block->moveAfter(builder.GetInsertBlock());
  builder.CreateBr(block);
  builder.SetInsertPoint(block);
}

void Body::add(const Block& block, Scope& scope) {
  Scope inner(&scope);
  translate(block, inner);
}

}  // namespace weft::frontend::ptx
