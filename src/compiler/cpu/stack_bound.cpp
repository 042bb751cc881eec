#include "compiler/cpu/stack_bound.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/spmd/services.hpp"

namespace weft::cpu {

using namespace llvm;

namespace {

using Bound = std::optional<std::uint64_t>;

/// A spill slot takes a whole register, however small its value.
constexpr std::uint64_t slot_bytes = 64;
/// Of 16 bytes, in a register of SVE. LLVM's loop vectoriser makes values of that length.
constexpr std::uint64_t most_granules = 16;

std::uint64_t bytes_for(const Instruction& instruction) {
  const DataLayout& data_layout = instruction.getDataLayout();
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
    return data_layout.getTypeAllocSize(variable->getAllocatedType()) +
           variable->getAlign().value();
  }
  if (!instruction.getType()->isSized()) return slot_bytes;
  const TypeSize size = data_layout.getTypeAllocSize(instruction.getType());
  return slot_bytes + (size.getKnownMinValue() * (size.isScalable() ? most_granules : 1));
}

/// A function is in `known`, with no bound, while it is being measured.
Bound measure(const Function& function, DenseMap<const Function*, Bound>& known) {
  if (const auto [found, is_new] = known.try_emplace(&function); !is_new) return found->second;
  std::uint64_t own = 0;
  std::uint64_t deepest_call = 0;
  for (const Instruction& instruction : instructions(function)) {
    own += bytes_for(instruction);
    const auto* call = dyn_cast<CallInst>(&instruction);
    const auto* variable = dyn_cast<AllocaInst>(&instruction);
    if (variable && !variable->isStaticAlloca()) return std::nullopt;
    if (!call || spmd::service_called(*call)) continue;
    if (!call->getCalledFunction()) return std::nullopt;
    const Bound callee = measure(*call->getCalledFunction(), known);
    if (!callee) return std::nullopt;
    deepest_call = std::max(deepest_call, *callee);
  }
  for (const Argument& argument : function.args()) {
    own += slot_bytes + argument.getPassPointeeByValueCopySize(function.getDataLayout());
  }
  return known[&function] = own + deepest_call;
}

}  // namespace

Bound stack_bound(const Function& function) {
  DenseMap<const Function*, Bound> known;
  return measure(function, known);
}

}  // namespace weft::cpu
