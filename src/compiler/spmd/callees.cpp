#include "compiler/spmd/callees.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/services.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

void add_variables_in(User& user, SetVector<Constant*>& variables) {
  for (Value* operand : user.operands()) {
    if (ir::is_local_variable(operand)) variables.insert(cast<Constant>(operand));
    if (isa<ConstantExpr, ConstantAggregate>(operand))
      add_variables_in(*cast<User>(operand), variables);
  }
}

}  // namespace

bool Callees::needs_work_item(const Instruction& instruction) const {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call || service_called(*call)) return false;
  auto* callee = dyn_cast<Function>(call->getCalledOperand());
  return callee ? functions.contains(callee) : include_pointees;
}

bool Callees::are_called_by(const Function& caller) const {
  return any_of(instructions(caller),
                [&](const Instruction& each) { return needs_work_item(each); });
}

Callees find_callees(Module& module) {
  Callees callees;
  for (bool changed = true; std::exchange(changed, false);) {
    for (Function& function : module) {
      if (function.isDeclaration() || ir::is_kernel(function)) continue;
      if (callees.functions.contains(&function)) continue;
      const bool is_pointee = function.hasAddressTaken();
      if ((is_pointee && callees.include_pointees) || uses_work_item(function) ||
          callees.are_called_by(function)) {
        changed = callees.functions.insert(&function);
        callees.include_pointees |= is_pointee;
        callees.variables.insert_range(local_variables(function));
        callees.may_suspend |= ir::may_suspend(function);
      }
    }
  }
  return callees;
}

bool uses_work_item(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    const std::optional<ir::Intrinsic> intrinsic = ir::intrinsic_called(instruction);
    return (intrinsic && intrinsic != ir::Intrinsic::pointer) ||
           any_of(instruction.operands(), ir::is_local_variable);
  });
}

void expose_local_variables(Function& function) {
  SetVector<Constant*> variables;
  for (Instruction& instruction : instructions(function)) add_variables_in(instruction, variables);
  convertUsersOfConstantsToInstructions(variables.getArrayRef(), &function);
}

SetVector<GlobalVariable*> local_variables(Function& function) {
  SetVector<GlobalVariable*> variables;
  for (Instruction& instruction : instructions(function)) {
    for (Value* operand : instruction.operands()) {
      if (ir::is_local_variable(operand)) variables.insert(cast<GlobalVariable>(operand));
    }
  }
  return variables;
}

}  // namespace weft::spmd
