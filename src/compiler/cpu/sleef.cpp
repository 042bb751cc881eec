#include "compiler/cpu/sleef.hpp"

#include <array>

#include "base/error.hpp"

namespace weft::cpu {
namespace {

using image::CpuTarget;

/// SLEEF's cheapest variant within OpenCL's bound. The suffix is its error in tenths of an ULP.
/// atan is the exception: programs are known to expect 1 ULP of it.
struct SleefFunction {
  std::string_view name;
  std::string_view accuracy;
};

constexpr auto sleef_functions = std::to_array<SleefFunction>({
    {"acos", "u35"},   {"acosh", "u10"}, {"asin", "u35"},  {"asinh", "u10"}, {"atan", "u10"},
    {"atan2", "u35"},  {"atanh", "u10"}, {"cbrt", "u10"},  {"cos", "u35"},   {"cosh", "u10"},
    {"cospi", "u05"},  {"erf", "u10"},   {"erfc", "u15"},  {"exp", "u10"},   {"exp10", "u10"},
    {"exp2", "u10"},   {"expm1", "u10"}, {"fmod", ""},     {"hypot", "u35"}, {"lgamma", "u10"},
    {"log", "u10"},    {"log10", "u10"}, {"log1p", "u10"}, {"log2", "u10"},  {"pow", "u10"},
    {"sin", "u35"},    {"sinh", "u10"},  {"sinpi", "u05"}, {"tan", "u35"},   {"tanh", "u35"},
    {"tgamma", "u10"},
});

/// The "finz" variants use FMA and the "cinz" ones do not. Each kind gives the same bits at every
/// width, whatever the other lanes hold.
std::string sleef_symbol(std::string_view name, CpuTarget target, llvm::FixedVectorType& type) {
  // CUDA has tighter bounds, and asks for them with this prefix.
  constexpr std::string_view precise = "precise_";
  const bool is_precise = name.starts_with(precise);
  if (is_precise) name.remove_prefix(precise.size());
  const auto* function = std::ranges::find(sleef_functions, name, &SleefFunction::name);
  if (function == sleef_functions.end()) fail(Cause::unsupported, "no math function '{}'", name);

  const unsigned bits = type.getPrimitiveSizeInBits();
  std::string_view instructions = bits == 512 ? "avx512f" : bits == 256 ? "avx2" : "avx2128";
  if (is_arm(target)) instructions = "advsimd";
  if (!has_fma(target)) instructions = name_of(target);
  return fmt::format("Sleef_{}_{}{}{}_{}{}", has_fma(target) ? "finz" : "cinz", name,
                     type.getElementType()->isFloatTy() ? 'f' : 'd', type.getNumElements(),
                     is_precise ? "u10" : function->accuracy, instructions);
}

}  // namespace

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

}  // namespace weft::cpu
