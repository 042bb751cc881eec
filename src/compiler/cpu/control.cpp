#include "compiler/cpu/control.hpp"

#include <llvm/IR/MDBuilder.h>

namespace weft::cpu {

using namespace llvm;

namespace {

/// These loops hold whole kernels, so unrolling them would only cost time.
MDNode* no_unrolling(LLVMContext& context) {
  MDNode* setting = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  MDNode* identity = MDNode::getDistinct(context, {nullptr, setting});
  identity->replaceOperandWith(0, identity);
  return identity;
}

}  // namespace

BasicBlock* new_block(IRBuilderBase& builder, const Twine& name) {
  return BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

void emit_if(IRBuilderBase& builder, Value* condition, function_ref<void()> then,
             function_ref<void()> otherwise) {
  const std::array starts{new_block(builder, "then"), new_block(builder, "else")};
  BasicBlock* after = new_block(builder, "joined");
  builder.CreateCondBr(condition, starts[0], starts[1],
                       MDBuilder(builder.getContext()).createLikelyBranchWeights());
  for (const auto [start, emit] : zip(starts, std::array{then, otherwise})) {
    builder.SetInsertPoint(start);
    emit();
    builder.CreateBr(after);
  }
  builder.SetInsertPoint(after);
}

Value* emit_loop(IRBuilderBase& builder, const Twine& name, Value* first, Value* end,
                 function_ref<Value*(Value*)> body) {
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* header = new_block(builder, "each." + name);
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  PHINode* index = builder.CreatePHI(first->getType(), 2, name);
  index->addIncoming(first, before);

  Value* next = body(index);
  index->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* after = new_block(builder, "after." + name);
  builder.CreateCondBr(builder.CreateICmpSLT(next, end), header, after)
      ->setMetadata(LLVMContext::MD_loop, no_unrolling(builder.getContext()));
  builder.SetInsertPoint(after);
  return next;
}

Value* emit_while(IRBuilderBase& builder, const Twine& name, Value* first, Value* end,
                  function_ref<Value*(Value*)> body) {
  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* some = new_block(builder, "some." + name);
  builder.SetInsertPoint(some);
  Value* last = emit_loop(builder, name, first, end, body);
  BasicBlock* looped = builder.GetInsertBlock();
  BasicBlock* after = new_block(builder, "done." + name);
  builder.CreateBr(after);

  builder.SetInsertPoint(before);
  builder.CreateCondBr(builder.CreateICmpSLT(first, end), some, after);
  builder.SetInsertPoint(after);
  PHINode* result = builder.CreatePHI(first->getType(), 2);
  result->addIncoming(first, before);
  result->addIncoming(last, looped);
  return result;
}

}  // namespace weft::cpu
