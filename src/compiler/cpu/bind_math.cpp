#include "compiler/cpu/bind_math.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>

#include <array>

#include "base/error.hpp"
#include "compiler/cpu/inline_math.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::cpu {
namespace {

using image::CpuTarget;

/// SLEEF's cheapest variant within OpenCL's bound. The suffix is its error in tenths of an ULP.
struct SleefFunction {
  std::string_view name;
  std::string_view accuracy;
};

constexpr auto sleef_functions = std::to_array<SleefFunction>({
    {"acos", "u35"},  {"acosh", "u10"}, {"asin", "u35"},   {"asinh", "u10"}, {"atan", "u35"},
    {"atan2", "u35"}, {"atanh", "u10"}, {"cbrt", "u10"},   {"cos", "u35"},   {"cosh", "u10"},
    {"cospi", "u05"}, {"erf", "u10"},   {"erfc", "u15"},   {"exp", "u10"},   {"exp10", "u10"},
    {"exp2", "u10"},  {"expm1", "u10"}, {"fmod", ""},      {"hypot", "u35"}, {"lgamma", "u10"},
    {"log", "u10"},   {"log10", "u10"}, {"log1p", "u10"},  {"log2", "u10"},  {"pow", "u10"},
    {"sin", "u35"},   {"sinh", "u10"},  {"sinpi", "u05"},  {"tan", "u35"},   {"tanh", "u35"},
    {"tgamma", "u10"},
});

/// The "finz" variants use FMA and the "cinz" ones do not. Each kind gives the same bits at every
/// width, whatever the other lanes hold.
std::string sleef_symbol(std::string_view name, CpuTarget target, llvm::FixedVectorType& type) {
  const auto* function = std::ranges::find(sleef_functions, name, &SleefFunction::name);
  if (function == sleef_functions.end()) fail(Cause::unsupported, "no math function '{}'", name);

  const unsigned bits = type.getPrimitiveSizeInBits();
  std::string_view instructions = bits == 512 ? "avx512f" : bits == 256 ? "avx2" : "avx2128";
  if (target == CpuTarget::neon) instructions = "advsimd";
  if (!has_fma(target)) instructions = name_of(target);
  return fmt::format("Sleef_{}_{}{}{}_{}{}", has_fma(target) ? "finz" : "cinz", name,
                     type.getElementType()->isFloatTy() ? 'f' : 'd', type.getNumElements(),
                     function->accuracy, instructions);
}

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

llvm::Value* call_sleef(llvm::IRBuilder<>& builder, std::string_view name, CpuTarget target,
                        llvm::ArrayRef<llvm::Value*> operands) {
  auto* type = cast<llvm::FixedVectorType>(operands[0]->getType());
  const llvm::SmallVector<llvm::Type*> parameters(operands.size(), type);
  llvm::CallInst* call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(
          sleef_symbol(name, target, *type), llvm::FunctionType::get(type, parameters, false)),
      operands);
  call->setDoesNotThrow();
  call->setDoesNotAccessMemory();
  return call;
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
    for (llvm::Value* operand : call.args()) operands.push_back(slice(builder, operand, first, step));
    llvm::Value* result = emit_inline_math(builder, name, target, operands);
    registers.push_back(result != nullptr ? result : call_sleef(builder, name, target, operands));
  }
  if (!call.getType()->isVectorTy()) return builder.CreateExtractElement(registers[0], 0UL);
  return slice(builder, registers.size() > 1 ? concatenateVectors(builder, registers) : registers[0],
               0, lanes);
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
