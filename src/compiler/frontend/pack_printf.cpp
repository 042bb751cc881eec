#include "compiler/frontend/pack_printf.hpp"

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/building.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "image/print.hpp"

namespace weft::frontend {
namespace {

using Kind = image::PrintArgument::Kind;

Kind kind_of(const llvm::Type& element, unsigned string_space) {
  if (element.isFloatingPointTy()) return Kind::floating;
  if (!element.isPointerTy()) return Kind::integer;
  return element.getPointerAddressSpace() == string_space ? Kind::string : Kind::pointer;
}

/// The scalars to store for one argument: its image::PrintArgument, then its elements.
void append_fields(llvm::IRBuilder<>& builder, const llvm::DataLayout& layout,
                   llvm::Value* argument, unsigned string_space,
                   llvm::SmallVectorImpl<llvm::Value*>& fields) {
  if (llvm::Type* type = argument->getType(); type->getScalarType()->isHalfTy()) {
    argument = builder.CreateFPExt(argument, type->getWithNewType(builder.getFloatTy()));
  }
  const auto* vector = dyn_cast<llvm::FixedVectorType>(argument->getType());
  llvm::Type* element = argument->getType()->getScalarType();
  const unsigned count = vector != nullptr ? vector->getNumElements() : 1;
  fields.append({builder.getInt8(static_cast<std::uint8_t>(kind_of(*element, string_space))),
                 builder.getInt8(layout.getTypeStoreSize(element)), builder.getInt8(count)});
  for (unsigned index = 0; index < count; ++index) {
    fields.push_back(vector != nullptr ? builder.CreateExtractElement(argument, index) : argument);
  }
}

/// Calls the intrinsic just before `call`. Pointers into `string_space` may be printed with %s.
llvm::Value* print(llvm::CallInst& call, llvm::ArrayRef<llvm::Value*> arguments,
                   unsigned string_space) {
  const llvm::DataLayout& layout = call.getDataLayout();
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> fields;
  for (llvm::Value* argument : arguments) {
    append_fields(builder, layout, argument, string_space, fields);
  }

  llvm::AllocaInst* packed = ir::allocate_in(*call.getFunction(), builder.getInt8Ty());
  unsigned size = 0;
  for (llvm::Value* field : fields) {
    builder.CreateAlignedStore(
        field, builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), packed, size),
        llvm::Align(1));
    size += layout.getTypeStoreSize(field->getType());
  }
  packed->setAllocatedType(llvm::ArrayType::get(builder.getInt8Ty(), std::max(size, 1U)));

  llvm::Value* format = builder.CreateAddrSpaceCast(call.getArgOperand(0), builder.getPtrTy());
  llvm::FunctionCallee intrinsic = call.getModule()->getOrInsertFunction(
      "__weft_print", builder.getInt32Ty(), builder.getPtrTy(), builder.getPtrTy(),
      builder.getInt32Ty());
  cast<llvm::Function>(intrinsic.getCallee())->setDoesNotThrow();
  return builder.CreateCall(intrinsic, {format, packed, builder.getInt32(size)});
}

llvm::Value* print_as_opencl(llvm::CallInst& call) {
  return print(call, llvm::SmallVector<llvm::Value*>(drop_begin(call.args())), ir::constant_space);
}

/// Clang has stored the arguments in a struct, unless there are none. The result is their number.
llvm::Value* print_as_cuda(llvm::CallInst& call) {
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<llvm::Value*> arguments;
  if (!isa<llvm::ConstantPointerNull>(call.getArgOperand(1))) {
    auto* stored = dyn_cast<llvm::AllocaInst>(call.getArgOperand(1));
    auto* record = stored ? dyn_cast<llvm::StructType>(stored->getAllocatedType()) : nullptr;
    if (record == nullptr) return nullptr;
    for (const auto [index, type] : enumerate(record->elements())) {
      arguments.push_back(builder.CreateLoad(type, builder.CreateStructGEP(record, stored, index)));
    }
  }
  print(call, arguments, ir::generic_space);
  return builder.getInt32(arguments.size());
}

/// Any use that `replacement` cannot handle stays, and is reported as an undefined function.
void replace_calls(llvm::Function* function, llvm::Value* (*replacement)(llvm::CallInst&)) {
  if (function == nullptr || !function->isDeclaration()) return;
  for (llvm::User* user : make_early_inc_range(function->users())) {
    auto* call = dyn_cast<llvm::CallInst>(user);
    if (call == nullptr || call->getCalledFunction() != function) continue;
    if (llvm::Value* result = replacement(*call)) {
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
  }
  if (function->use_empty()) function->eraseFromParent();
}

}  // namespace

void pack_printf(llvm::Module& module) {
  llvm::Function* printf = module.getFunction("printf");
  if (printf != nullptr && printf->isVarArg()) replace_calls(printf, print_as_opencl);
  llvm::Function* vprintf = module.getFunction("vprintf");
  if (vprintf != nullptr && vprintf->arg_size() == 2) replace_calls(vprintf, print_as_cuda);
}

}  // namespace weft::frontend
