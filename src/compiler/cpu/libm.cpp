#include "compiler/cpu/libm.hpp"

#include <llvm/IR/Module.h>

namespace weft::cpu {

llvm::Value* call_libm(llvm::IRBuilder<>& builder, std::string_view name,
                       llvm::ArrayRef<llvm::Value*> operands) {
  if (name != "jn" && name != "yn") return nullptr;

  // Near their zeros, the Bessel functions for double lose more bits than CUDA allows.
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Type* long_double = module.getTargetTriple().isX86()
                                ? llvm::Type::getX86_FP80Ty(module.getContext())
                                : llvm::Type::getFP128Ty(module.getContext());
  const llvm::FunctionCallee function = module.getOrInsertFunction(
      std::string(name) + 'l', long_double, builder.getInt32Ty(), long_double);

  auto* type = cast<llvm::FixedVectorType>(operands[1]->getType());
  llvm::Value* results = llvm::PoisonValue::get(type);
  for (unsigned lane = 0; lane < type->getNumElements(); ++lane) {
    llvm::Value* order = builder.CreateExtractElement(operands[0], lane);
    llvm::Value* x = builder.CreateExtractElement(operands[1], lane);
    // The time grows with the order, and an idle lane's may be anything.
    order = builder.CreateIntrinsic(builder.getInt16Ty(), llvm::Intrinsic::fptosi_sat, order);
    llvm::Value* result = builder.CreateCall(
        function,
        {builder.CreateSExt(order, builder.getInt32Ty()), builder.CreateFPExt(x, long_double)});
    results = builder.CreateInsertElement(
        results, builder.CreateFPTrunc(result, type->getElementType()), lane);
  }
  return results;
}

}  // namespace weft::cpu
