#include "compiler/spmd/simplify.hpp"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// A larger array would not stay in registers anyway.
constexpr std::uint64_t largest_promoted_bytes = 512;
constexpr std::uint64_t most_unrolled_instructions = 4000;

bool indexes_small_array(const Instruction& instruction, const Loop& loop) {
  const Value* address = getLoadStorePointerOperand(&instruction);
  if (!address || loop.isLoopInvariant(address)) return false;
  const auto* array = dyn_cast<AllocaInst>(getUnderlyingObject(address));
  const auto bytes = array ? array->getAllocationSize(array->getDataLayout()) : std::nullopt;
  return bytes && *bytes <= largest_promoted_bytes;
}

/// Marks loops from the inside out. Returns the size that `loop` will have.
std::uint64_t mark_array_loops(Loop& loop, ScalarEvolution& evolution) {
  std::uint64_t size = 0;
  bool indexes_array = false;
  for (const BasicBlock* block : loop.blocks()) {
    if (none_of(loop, [&](const Loop* inner) { return inner->contains(block); })) {
      size += block->size();
    }
    indexes_array |=
        any_of(*block, [&](const auto& each) { return indexes_small_array(each, loop); });
  }
  for (Loop* inner : loop) size += mark_array_loops(*inner, evolution);

  const std::uint64_t unrolled = size * evolution.getSmallConstantTripCount(&loop);
  if (!indexes_array || unrolled == 0 || unrolled > most_unrolled_instructions ||
      hasUnrollTransformation(&loop) != TM_Unspecified) {
    return size;
  }
  addStringMetadataToLoop(&loop, "llvm.loop.unroll.full", 1);
  return unrolled;
}

/// The low bits of `value`, computed in `type`.
Value* narrowed(Value* value, Type* type, IRBuilderBase& builder) {
  if (isa<SExtInst, ZExtInst>(value) && cast<CastInst>(value)->getSrcTy() == type) {
    return cast<CastInst>(value)->getOperand(0);
  }
  auto* operation = dyn_cast<BinaryOperator>(value);
  const bool keeps_low_bits =
      operation &&
      is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, operation->getOpcode());
  if (!keeps_low_bits || !operation->hasOneUse()) return builder.CreateTrunc(value, type);
  Value* left = narrowed(operation->getOperand(0), type, builder);
  Value* right = narrowed(operation->getOperand(1), type, builder);
  return builder.CreateBinOp(operation->getOpcode(), left, right);
}

/// In `int i; i += get_global_size(0)`, the detour through 64 bits would hide the stride of `i`.
void narrow_index_arithmetic(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!isa<TruncInst>(instruction) || !isa<BinaryOperator>(instruction.getOperand(0))) continue;
    if (!instruction.getType()->isIntegerTy(32)) continue;
    IRBuilder<> builder(&instruction);
    instruction.replaceAllUsesWith(
        narrowed(instruction.getOperand(0), instruction.getType(), builder));
  }
}

/// One thread runs a whole group, so nothing can change local memory behind its back.
void drop_volatile_on_local_memory(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!isa<LoadInst, StoreInst>(instruction)) continue;
    if (getLoadStoreAddressSpace(&instruction) != ir::local_space) continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction)) load->setVolatile(false);
    if (auto* store = dyn_cast<StoreInst>(&instruction)) store->setVolatile(false);
  }
}

}  // namespace

void simplify(Kernel& kernel, Optimiser& optimiser) {
  Function& function = *kernel.function;
  drop_volatile_on_local_memory(function);
  narrow_index_arithmetic(function);
  optimiser.run(function,
                "sroa,sccp,early-cse<memssa>,simplifycfg,loop-mssa(loop-rotate,licm),simplifycfg,"
                "loop-simplify");

  FunctionAnalysisManager& analyses = optimiser.analyses();
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function)) {
    mark_array_loops(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function));
  }
  optimiser.run(function,
                "instsimplify,unroll-marked,simplifycfg,sroa,early-cse<memssa>,simplifycfg,adce");
}

}  // namespace weft::spmd
