#include "compiler/cpu/bind_math.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include <bit>

#include "compiler/cpu/inline_math.hpp"
#include "compiler/cpu/libm.hpp"
#include "compiler/cpu/sleef.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::cpu {
namespace {

using image::CpuTarget;

/// A function with more registers' worth of math than this calls shared copies, to bound its size
/// and the time to compile it.
constexpr unsigned most_inline_copies = 64;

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

/// Calls the module's one copy of an inline form. Returns null if `name` has no such form.
llvm::Value* call_shared_copy(llvm::IRBuilder<>& builder, std::string_view name, CpuTarget target,
                              llvm::ArrayRef<llvm::Value*> operands) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Type* type = operands[0]->getType();
  const std::string symbol =
      fmt::format("weft.{}.{}x{}", name, lanes_of(*operands[0]), type->getScalarSizeInBits());
  if (llvm::Function* copy = module.getFunction(symbol)) return builder.CreateCall(copy, operands);

  const llvm::SmallVector<llvm::Type*> parameters(operands.size(), type);
  auto* copy = llvm::Function::Create(llvm::FunctionType::get(type, parameters, false),
                                      llvm::GlobalValue::InternalLinkage, symbol, module);
  llvm::IRBuilder<> body(llvm::BasicBlock::Create(module.getContext(), "", copy));
  llvm::ReturnInst* end = body.CreateRet(copy->getArg(0));
  body.SetInsertPoint(end);
  const llvm::SmallVector<llvm::Value*> arguments(make_pointer_range(copy->args()));
  if (llvm::Value* result = emit_inline_math(body, name, target, arguments)) {
    end->setOperand(0, result);
    return builder.CreateCall(copy, operands);
  }
  copy->eraseFromParent();
  return nullptr;
}

/// The lanes of the narrowest register that holds the result of `call`, or else of the widest.
unsigned register_lanes(const llvm::Value& call, CpuTarget target) {
  const unsigned element_bytes = call.getType()->getScalarSizeInBits() / 8;
  return std::clamp(std::bit_ceil(lanes_of(call)), 16 / element_bytes,
                    vector_bytes(target) / element_bytes);
}

using Operands = llvm::ArrayRef<llvm::Value*>;

/// Splits or pads the operands into vectors of `step` lanes, and joins what `emit` makes of those.
llvm::Value* in_steps(llvm::IRBuilder<>& builder, Operands operands, unsigned step,
                      llvm::function_ref<llvm::Value*(Operands)> emit) {
  llvm::SmallVector<llvm::Value*> results;
  for (unsigned first = 0; first < lanes_of(*operands[0]); first += step) {
    results.push_back(emit(llvm::map_to_vector(
        operands, [&](llvm::Value* operand) { return slice(builder, operand, first, step); })));
  }
  return results.size() > 1 ? concatenateVectors(builder, results) : results[0];
}

llvm::Value* implement(llvm::CallInst& call, CpuTarget target, bool may_inline) {
  const llvm::StringRef name =
      call.getCalledFunction()->getName().drop_front(ir::math_prefix.size()).rsplit('_').first;
  const auto own_form = may_inline ? emit_inline_math : call_shared_copy;
  const unsigned step = register_lanes(call, target);
  // SLEEF's functions for SVE take vectors of no fixed length, so NEON's serve.
  const unsigned sleef_step = is_arm(target) ? register_lanes(call, CpuTarget::neon) : step;

  llvm::IRBuilder<> builder(&call);
  const llvm::SmallVector<llvm::Value*> arguments(call.args());
  llvm::Value* all = in_steps(builder, arguments, step, [&](Operands operands) {
    if (llvm::Value* result = own_form(builder, name, target, operands)) return result;
    if (llvm::Value* result = call_libm(builder, name, operands)) return result;
    return in_steps(builder, operands, sleef_step,
                    [&](Operands parts) { return call_sleef(builder, name, target, parts); });
  });
  if (!call.getType()->isVectorTy()) return builder.CreateExtractElement(all, 0UL);
  return slice(builder, all, 0, lanes_of(call));
}

void bind_calls_in(llvm::Function& function, CpuTarget target) {
  llvm::SmallVector<llvm::CallInst*> calls;
  unsigned registers = 0;
  for (llvm::Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<llvm::CallInst>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || !ir::is_math(*callee)) continue;
    calls.push_back(call);
    registers += llvm::divideCeil(lanes_of(*call), register_lanes(*call, target));
  }
  for (llvm::CallInst* call : calls) {
    call->replaceAllUsesWith(implement(*call, target, registers <= most_inline_copies));
    call->eraseFromParent();
  }
}

}  // namespace

void bind_math(llvm::Module& module, CpuTarget target) {
  for (llvm::Function& function : module) bind_calls_in(function, target);
  for (llvm::Function& function : make_early_inc_range(module)) {
    if (ir::is_math(function)) function.eraseFromParent();
  }
}

}  // namespace weft::cpu
