#include "compiler/frontend/return_in_memory.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/building.hpp"

namespace weft::frontend {
namespace {

using namespace llvm;

AttributeList with_first_parameter(LLVMContext& context, const AttributeList& attributes,
                                   unsigned parameters) {
  SmallVector<AttributeSet> shifted(1);
  for (unsigned i = 0; i < parameters; ++i) shifted.push_back(attributes.getParamAttrs(i));
  return AttributeList::get(
      context, attributes.getFnAttrs().removeAttribute(context, Attribute::Memory), {}, shifted);
}

FunctionType* with_first_parameter(const FunctionType& type) {
  SmallVector<Type*> parameters{PointerType::getUnqual(type.getContext())};
  append_range(parameters, type.params());
  return FunctionType::get(Type::getVoidTy(type.getContext()), parameters, type.isVarArg());
}

/// Clang builds the result in a variable, and loads that just to return it.
void copy_out(ReturnInst& exit, Argument& result) {
  Value* value = exit.getReturnValue();
  IRBuilder<> builder(&exit);
  if (auto* load = dyn_cast<LoadInst>(value)) {
    IRBuilder<>(load).CreateMemCpy(&result, load->getDataLayout().getABITypeAlign(load->getType()),
                                   load->getPointerOperand(), load->getAlign(),
                                   load->getDataLayout().getTypeAllocSize(load->getType()));
  } else {
    builder.CreateStore(value, &result);
  }
  builder.CreateRetVoid();
  exit.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructions(value);
}

/// Clang stores a call's result field by field. Returns those stores, the first field's first.
SmallVector<StoreInst*> stores_of_fields(CallInst& call) {
  SmallVector<StoreInst*> stores(call.getType()->getNumContainedTypes());
  for (User* user : call.users()) {
    auto* field = dyn_cast<ExtractValueInst>(user);
    if (!field || !field->hasOneUse()) return {};
    stores[field->getIndices().front()] = dyn_cast<StoreInst>(field->user_back());
  }
  return is_contained(stores, nullptr) ? SmallVector<StoreInst*>() : stores;
}

void copy_in(CallInst& call) {
  AllocaInst* result = ir::allocate_in(*call.getFunction(), call.getType());

  IRBuilder<> builder(&call);
  SmallVector<Value*> arguments{result};
  append_range(arguments, call.args());
  builder
      .CreateCall(with_first_parameter(*call.getFunctionType()), call.getCalledOperand(), arguments)
      ->setAttributes(
          with_first_parameter(call.getContext(), call.getAttributes(), call.arg_size()));

  const SmallVector<StoreInst*> stores = stores_of_fields(call);
  if (!stores.empty()) {
    StoreInst& first = *stores.front();
    IRBuilder<>(&first).CreateMemCpy(
        first.getPointerOperand(), first.getAlign(), result, result->getAlign(),
        call.getDataLayout().getTypeAllocSize(call.getType()), first.isVolatile());
  }
  for (StoreInst* store : stores) {
    auto* field = cast<Instruction>(store->getValueOperand());
    store->eraseFromParent();
    field->eraseFromParent();
  }
  if (!call.use_empty()) call.replaceAllUsesWith(builder.CreateLoad(call.getType(), result));
  call.eraseFromParent();
}

void rewrite(Function& original) {
  LLVMContext& context = original.getContext();
  Function& function = *Function::Create(with_first_parameter(*original.getFunctionType()),
                                         original.getLinkage(), "", original.getParent());
  function.takeName(&original);
  function.setAttributes(
      with_first_parameter(context, original.getAttributes(), original.arg_size()));
  function.copyMetadata(&original, 0);
  function.splice(function.end(), &original);
  for (auto [from, to] : zip(original.args(), drop_begin(function.args())))
    from.replaceAllUsesWith(&to);

  for (BasicBlock& block : function) {
    if (auto* exit = dyn_cast<ReturnInst>(block.getTerminator()))
      copy_out(*exit, *function.getArg(0));
  }
  original.replaceAllUsesWith(&function);
  original.eraseFromParent();
}

bool returns_struct(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getType()->isStructTy() && !call->isInlineAsm() && !isa<IntrinsicInst>(call);
}

}  // namespace

void return_in_memory(llvm::Module& module) {
  for (Function& function : module) {
    for (Instruction* call :
         to_vector(make_pointer_range(make_filter_range(instructions(function), returns_struct)))) {
      copy_in(*cast<CallInst>(call));
    }
  }
  for (Function& function : make_early_inc_range(module)) {
    if (function.getReturnType()->isStructTy() && !function.isIntrinsic()) rewrite(function);
  }
}

}  // namespace weft::frontend
