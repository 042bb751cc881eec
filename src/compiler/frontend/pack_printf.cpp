#include "compiler/frontend/pack_printf.hpp"

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/intrinsics.hpp"
#include "image/print.hpp"

namespace weft::frontend {
namespace {

using Kind = image::PrintArgument::Kind;

Kind kind_of(const llvm::Type& element) {
  if (element.isFloatingPointTy()) return Kind::floating;
  if (!element.isPointerTy()) return Kind::integer;
  return element.getPointerAddressSpace() == ir::constant_space ? Kind::string : Kind::pointer;
}

/// The scalars to store for one argument: its image::PrintArgument, then its elements.
void append_fields(llvm::IRBuilder<>& builder, const llvm::DataLayout& layout,
                   llvm::Value* argument, llvm::SmallVectorImpl<llvm::Value*>& fields) {
  const auto* vector = dyn_cast<llvm::FixedVectorType>(argument->getType());
  llvm::Type* element = argument->getType()->getScalarType();
  const unsigned count = vector != nullptr ? vector->getNumElements() : 1;
  fields.append({builder.getInt8(static_cast<std::uint8_t>(kind_of(*element))),
                 builder.getInt8(layout.getTypeStoreSize(element)), builder.getInt8(count)});
  for (unsigned index = 0; index < count; ++index) {
    fields.push_back(vector != nullptr ? builder.CreateExtractElement(argument, index) : argument);
  }
}

void pack(llvm::CallInst& call, llvm::FunctionCallee print) {
  const llvm::DataLayout& layout = call.getDataLayout();
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> fields;
  for (llvm::Value* argument : drop_begin(call.args())) {
    append_fields(builder, layout, argument, fields);
  }

  llvm::BasicBlock& entry = call.getFunction()->getEntryBlock();
  llvm::AllocaInst* packed =
      llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(builder.getInt8Ty());
  unsigned size = 0;
  for (llvm::Value* field : fields) {
    builder.CreateAlignedStore(
        field, builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), packed, size),
        llvm::Align(1));
    size += layout.getTypeStoreSize(field->getType());
  }
  packed->setAllocatedType(llvm::ArrayType::get(builder.getInt8Ty(), std::max(size, 1U)));

  llvm::Value* format = builder.CreateAddrSpaceCast(call.getArgOperand(0), builder.getPtrTy());
  call.replaceAllUsesWith(builder.CreateCall(print, {format, packed, builder.getInt32(size)}));
  call.eraseFromParent();
}

}  // namespace

void pack_printf(llvm::Module& module) {
  llvm::Function* printf = module.getFunction("printf");
  if (printf == nullptr || !printf->isDeclaration() || !printf->isVarArg()) return;

  llvm::IRBuilder<> types(module.getContext());
  llvm::FunctionCallee print = module.getOrInsertFunction(
      "__weft_print", types.getInt32Ty(), types.getPtrTy(), types.getPtrTy(), types.getInt32Ty());
  cast<llvm::Function>(print.getCallee())->setDoesNotThrow();
  // OpenCL C has no function pointers, so every use is a call.
  for (llvm::User* user : make_early_inc_range(printf->users())) {
    pack(*cast<llvm::CallInst>(user), print);
  }
  printf->eraseFromParent();
}

}  // namespace weft::frontend
