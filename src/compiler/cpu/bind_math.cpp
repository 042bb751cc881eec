#include "compiler/cpu/bind_math.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

#include <bit>

#include "compiler/cpu/inline_math.hpp"
#include "compiler/cpu/sleef.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::cpu {
namespace {

using image::CpuTarget;

unsigned lanes_of(const llvm::Value& value) {
  const auto* vector = dyn_cast<llvm::FixedVectorType>(value.getType());
  return vector != nullptr ? vector->getNumElements() : 1;
}

/// `count` lanes from `first`. Past the end the last lane repeats, since junk could be slow.
llvm::Value* slice(llvm::IRBuilder<>& builder, llvm::Value* value, unsigned first, unsigned count) {
  if (!value->getType()->isVectorTy()) return builder.CreateVectorSplat(count, value);
  if (first == 0 && count == lanes_of(*value)) return value;
  llvm::SmallVector<int> lanes;
  for (unsigned lane = first; lane < first + count; ++lane) {
    lanes.push_back(static_cast<int>(std::min(lane, lanes_of(*value) - 1)));
  }
  return builder.CreateShuffleVector(value, lanes);
}

/// Splits or pads the call into whole registers, and implements each.
llvm::Value* implement(llvm::CallInst& call, std::string_view name, CpuTarget target) {
  llvm::IRBuilder<> builder(&call);
  const unsigned lanes = lanes_of(call);
  const unsigned element_bytes = call.getType()->getScalarSizeInBits() / 8;
  const unsigned step =
      std::clamp(std::bit_ceil(lanes), 16 / element_bytes, vector_bytes(target) / element_bytes);

  llvm::SmallVector<llvm::Value*> registers;
  for (unsigned first = 0; first < lanes; first += step) {
    llvm::SmallVector<llvm::Value*> operands;
    for (llvm::Value* operand : call.args())
      operands.push_back(slice(builder, operand, first, step));
    llvm::Value* result = emit_inline_math(builder, name, target, operands);
    registers.push_back(result != nullptr ? result : call_sleef(builder, name, target, operands));
  }
  if (!call.getType()->isVectorTy()) return builder.CreateExtractElement(registers[0], 0UL);
  return slice(builder,
               registers.size() > 1 ? concatenateVectors(builder, registers) : registers[0], 0,
               lanes);
}

}  // namespace

void bind_math(llvm::Module& module, CpuTarget target) {
  for (llvm::Function& function : make_early_inc_range(module)) {
    if (!ir::is_math(function)) continue;
    const llvm::StringRef name =
        function.getName().drop_front(ir::math_prefix.size()).rsplit('_').first;
    for (llvm::User* user : make_early_inc_range(function.users())) {
      auto* call = cast<llvm::CallInst>(user);
      call->replaceAllUsesWith(implement(*call, name, target));
      call->eraseFromParent();
    }
    function.eraseFromParent();
  }
}

}  // namespace weft::cpu
