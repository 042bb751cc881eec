#include "compiler/ir/building.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

namespace weft::ir {

using namespace llvm;

FunctionType* type_of_call(Type* result, ArrayRef<Value*> arguments) {
  const auto types = map_to_vector(arguments, [](const Value* each) { return each->getType(); });
  return FunctionType::get(result, types, false);
}

CallInst* call_by_name(IRBuilderBase& builder, StringRef name, Type* result,
                       ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, type_of_call(result, arguments)),
                            arguments);
}

Function* create_like(Function& model, const Twine& name, Type* result,
                      ArrayRef<Type*> extra_parameters) {
  SmallVector<Type*, 48> types(model.getFunctionType()->params());
  append_range(types, extra_parameters);
  Function* function = Function::Create(FunctionType::get(result, types, false),
                                        GlobalValue::InternalLinkage, name, model.getParent());
  function->setAttributes(model.getAttributes());
  for (auto [from, to] : zip(model.args(), function->args())) to.setName(from.getName());
  return function;
}

AllocaInst* allocate_in(Function& function, Type* type) {
  BasicBlock& entry = function.getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

void mark_invariant(Instruction& load) {
  load.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load.getContext(), {}));
}

}  // namespace weft::ir
