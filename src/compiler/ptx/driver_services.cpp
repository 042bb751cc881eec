#include "compiler/ptx/driver_services.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/building.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/managed_variables.hpp"
#include "image/print.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

/// Each was stored after the bytes of its image::PrintArgument.
SmallVector<Value*> arguments_of(CallInst& print) {
  SmallVector<Value*> arguments;
  std::size_t stores = 0;
  for (Instruction& instruction : *print.getParent()) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store && store->getPointerOperand()->stripInBoundsOffsets() == print.getArgOperand(1) &&
        ++stores % (sizeof(image::PrintArgument) + 1) == 0) {
      arguments.push_back(store->getValueOperand());
    }
  }
  return arguments;
}

Value* store_as_struct(IRBuilder<>& builder, ArrayRef<Value*> values) {
  if (values.empty()) return ConstantPointerNull::get(builder.getPtrTy());
  auto* type = StructType::get(builder.getContext(),
                               map_to_vector(values, [](Value* each) { return each->getType(); }));
  AllocaInst* record = ir::allocate_in(*builder.GetInsertBlock()->getParent(), type);
  for (const auto [index, value] : enumerate(values)) {
    builder.CreateStore(value, builder.CreateStructGEP(type, record, index));
  }
  return record;
}

}  // namespace

void print_through_driver(Module& module) {
  Function* print = ir::find_intrinsic(module, ir::Intrinsic::print);
  if (print == nullptr) return;
  for (User* user : make_early_inc_range(print->users())) {
    auto& call = *cast<CallInst>(user);
    IRBuilder<> builder(&call);
    const FunctionCallee vprintf = module.getOrInsertFunction(
        "vprintf", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy());
    Value* arguments = store_as_struct(builder, arguments_of(call));
    call.replaceAllUsesWith(builder.CreateCall(vprintf, {call.getArgOperand(0), arguments}));
    call.eraseFromParent();
  }
  print->eraseFromParent();
}

void declare_managed_variables(Module& module) {
  LLVMContext& context = module.getContext();
  Metadata* yes = ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), 1));
  for (GlobalVariable& variable : module.globals()) {
    if (!ir::is_managed(variable)) continue;
    module.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(
            context, {ConstantAsMetadata::get(&variable), MDString::get(context, "managed"), yes}));
  }
}

}  // namespace weft::ptx
