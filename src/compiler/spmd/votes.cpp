#include "compiler/spmd/votes.hpp"

#include <llvm/IR/Module.h>

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr StringLiteral vote_name = "weft.vote";

}  // namespace

Value* emit_vote(IRBuilderBase& builder, Value* condition) {
  if (isa<Constant>(condition)) return condition;
  Type* flag = builder.getInt1Ty();
  CallInst* vote = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(vote_name, flag, flag), condition);
  vote->setDoesNotAccessMemory();
  vote->setDoesNotThrow();
  vote->addFnAttr(Attribute::WillReturn);
  return vote;
}

bool is_vote(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == vote_name;
}

}  // namespace weft::spmd
