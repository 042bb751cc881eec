#include "compiler/builtins/gpu_math.hpp"

#include <fmt/core.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <array>

#include "compiler/ir/flags.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::builtins {
namespace {

/// LLVM's intrinsics that have the name and the meaning of a math function.
constexpr auto namesakes = std::to_array<std::string_view>(
    {"acos", "asin", "atan", "atan2", "cos", "cosh", "exp", "exp10", "exp2", "log", "log10", "log2",
     "pow", "sin", "sinh", "tan", "tanh"});

/// The math function that does the work of `instruction`, or nothing.
std::string_view math_for(const llvm::Instruction& instruction) {
  if (instruction.getOpcode() == llvm::Instruction::FRem) return "fmod";
  const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call == nullptr) return {};
  if (call->getIntrinsicID() == llvm::Intrinsic::powi) return "pow";
  const std::string_view name =
      llvm::Intrinsic::getBaseName(call->getIntrinsicID()).split('.').second;
  return llvm::is_contained(namesakes, name) ? name : std::string_view();
}

/// Narrower types are worked out in float.
llvm::Value* call_math(llvm::IRBuilder<>& builder, std::string_view name,
                       llvm::SmallVector<llvm::Value*> operands) {
  llvm::Type* result = operands[0]->getType();
  llvm::Type* type = result->isDoubleTy() ? result : builder.getFloatTy();
  for (llvm::Value*& operand : operands) {
    operand = operand->getType()->isIntegerTy() ? builder.CreateSIToFP(operand, type)
                                                : builder.CreateFPCast(operand, type);
  }
  const llvm::SmallVector<llvm::Type*> parameters(operands.size(), type);
  const llvm::FunctionCallee function = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      fmt::format("{}{}_f{}", ir::math_prefix.data(), name, type->getScalarSizeInBits()),
      llvm::FunctionType::get(type, parameters, false));
  return builder.CreateFPCast(builder.CreateCall(function, operands), result);
}

llvm::Value* call_for_each_element(llvm::Instruction& instruction, std::string_view name) {
  llvm::IRBuilder<> builder(&instruction);
  auto* call = dyn_cast<llvm::CallInst>(&instruction);
  const llvm::SmallVector<llvm::Value*> operands(call ? call->args() : instruction.operands());
  auto* vector = dyn_cast<llvm::FixedVectorType>(instruction.getType());
  if (vector == nullptr) return call_math(builder, name, operands);

  llvm::Value* results = llvm::PoisonValue::get(vector);
  for (unsigned index = 0; index < vector->getNumElements(); ++index) {
    llvm::SmallVector<llvm::Value*> elements = operands;
    for (llvm::Value*& element : elements) {
      if (element->getType()->isVectorTy()) element = builder.CreateExtractElement(element, index);
    }
    results = builder.CreateInsertElement(results, call_math(builder, name, elements), index);
  }
  return results;
}

/// The name of the flushing form of an intrinsic, or nothing.
std::string flushing_form(llvm::StringRef name) {
  if (!name.starts_with("llvm.nvvm.") || name.contains(".ftz")) return {};
  if (name.contains(".f2") || name.contains(".d2f.")) return name.str() + ".ftz";
  const auto [operation, type] = name.rsplit('.');
  return type == "f" || type == "f32" ? (operation + ".ftz." + type).str() : "";
}

}  // namespace

void call_math_for_intrinsics(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : make_early_inc_range(instructions(function))) {
      const std::string_view name = math_for(instruction);
      if (name.empty()) continue;
      instruction.replaceAllUsesWith(call_for_each_element(instruction, name));
      instruction.eraseFromParent();
    }
  }
}

void choose_flushing_instructions(llvm::Module& module) {
  if (!ir::has_flag(module, ir::flush_denormals_flag)) return;
  for (llvm::Function& function : make_early_inc_range(module)) {
    const std::string name = flushing_form(function.getName());
    if (name.empty() ||
        llvm::Intrinsic::lookupIntrinsicID(name) == llvm::Intrinsic::not_intrinsic) {
      continue;
    }
    function.replaceAllUsesWith(
        module.getOrInsertFunction(name, function.getFunctionType()).getCallee());
    function.eraseFromParent();
  }
}

}  // namespace weft::builtins
