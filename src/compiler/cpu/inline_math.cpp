#include "compiler/cpu/inline_math.hpp"

namespace weft::cpu {

llvm::Value* emit_inline_math(llvm::IRBuilder<>& builder, std::string_view name,
                              image::CpuTarget /*target*/, llvm::ArrayRef<llvm::Value*> operands) {
  if (name != "rsqrt") return nullptr;
  return builder.CreateFDiv(llvm::ConstantFP::get(operands[0]->getType(), 1),
                            builder.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, operands[0]));
}

}  // namespace weft::cpu
