#include "compiler/ir/intrinsics.hpp"

#include <llvm/IR/InstIterator.h>

#include <array>

#include "compiler/ir/building.hpp"

namespace weft::ir {
namespace {

constexpr llvm::StringLiteral prefix = "__weft_";

/// In the order of the enumeration.
constexpr auto names = std::to_array<llvm::StringRef>(
    {"global_id",      "local_id",       "group_id",      "global_offset",
     "local_size",     "group_count",    "dimensions",    "barrier",
     "print",          "barrier_count",  "grid_barrier",  "is_cooperative",
     "warp_barrier",   "warp_shuffle",   "warp_ballot",   "warp_match",
     "warp_active",    "allocate",       "release",       "clock",
     "pause",          "assert_failed",  "trap",          "yield",
     "exit",           "pointer",        "space_of",      "dynamic_local_bytes",
     "grid_workspace", "launch",         "piece",         "texture_sample",
     "texture_fetch",  "texture_gather", "texture_store", "texture_query",
     "surface_load",   "surface_store",  "architecture",  "specialise"});
static_assert(names.size() == static_cast<std::size_t>(Intrinsic::specialise) + 1);

std::string symbol_of(Intrinsic intrinsic) {
  return (prefix + names[static_cast<std::size_t>(intrinsic)]).str();
}

}  // namespace

std::optional<Intrinsic> intrinsic_of(const llvm::Function& function) {
  llvm::StringRef name = function.getName();
  const auto* found = name.consume_front(prefix) ? llvm::find(names, name) : names.end();
  if (found == names.end()) return std::nullopt;
  return static_cast<Intrinsic>(found - names.begin());
}

llvm::Function* find_intrinsic(const llvm::Module& module, Intrinsic intrinsic) {
  return module.getFunction(symbol_of(intrinsic));
}

std::optional<Intrinsic> intrinsic_called(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee ? intrinsic_of(*callee) : std::nullopt;
}

bool suspends(const llvm::Instruction& instruction) {
  const std::optional<Intrinsic> intrinsic = intrinsic_called(instruction);
  return intrinsic && suspends(*intrinsic);
}

bool may_suspend(const llvm::Function& function) {
  return any_of(instructions(function),
                [](const llvm::Instruction& each) { return suspends(each); });
}

bool is_barrier(const llvm::Instruction& instruction) {
  const std::optional<Intrinsic> intrinsic = intrinsic_called(instruction);
  return intrinsic && is_group_collective(*intrinsic);
}

llvm::CallInst* call_intrinsic(llvm::IRBuilderBase& builder, Intrinsic intrinsic) {
  llvm::Type* result =
      intrinsic == Intrinsic::warp_active ? builder.getInt32Ty() : builder.getVoidTy();
  llvm::CallInst* call = call_intrinsic(builder, intrinsic, result, {});
  call->setCannotDuplicate();
  return call;
}

llvm::CallInst* call_intrinsic(llvm::IRBuilderBase& builder, Intrinsic intrinsic,
                               llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* call = call_by_name(builder, symbol_of(intrinsic), result, arguments);
  call->setDoesNotThrow();
  if (suspends(intrinsic)) call->setConvergent();
  if (intrinsic <= Intrinsic::dimensions || intrinsic == Intrinsic::pointer ||
      intrinsic == Intrinsic::space_of || intrinsic == Intrinsic::launch) {
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
  }
  return call;
}

}  // namespace weft::ir
