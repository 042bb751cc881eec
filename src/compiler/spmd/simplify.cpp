#include "compiler/spmd/simplify.hpp"

#include <llvm/Analysis/DomTreeUpdater.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/global_ids.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/services.hpp"
#include "compiler/spmd/waits.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// A larger array would not stay in registers anyway.
constexpr std::uint64_t largest_promoted_bytes = 512;
constexpr std::uint64_t most_unrolled_instructions = 4000;

bool indexes_small_array(const Instruction& instruction, const Loop& loop) {
  const Value* address = getLoadStorePointerOperand(&instruction);
  if (!address || loop.isLoopInvariant(address)) return false;
  SmallVector<const Value*> objects;
  getUnderlyingObjects(address, objects);  // C++ walks arrays with pointers.
  const auto* array = dyn_cast<AllocaInst>(objects.front());
  const auto bytes = array ? array->getAllocationSize(array->getDataLayout()) : std::nullopt;
  return bytes && *bytes <= largest_promoted_bytes;
}

/// Marks loops from the inside out. Returns the size that `loop` will have.
std::uint64_t mark_nest(Loop& loop, ScalarEvolution& evolution) {
  std::uint64_t size = 0;
  bool indexes_array = false;
  for (const BasicBlock* block : loop.blocks()) {
    if (none_of(loop, [&](const Loop* inner) { return inner->contains(block); })) {
      size += block->size();
    }
    indexes_array |=
        any_of(*block, [&](const auto& each) { return indexes_small_array(each, loop); });
  }
  for (Loop* inner : loop) size += mark_nest(*inner, evolution);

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

/// A failed assertion ends the whole launch, so where its branch leads afterwards does not matter.
/// Leading it back in keeps it from counting as a way for some lanes to leave a loop or a barrier.
void rejoin_after_traps(Function& function) {
  const auto is_trap = [](const Instruction& each) { return calls(each, service::trap); };
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> edges;
  for (BasicBlock& block : function) {
    if (!isa<UnreachableInst>(block.getTerminator()) || none_of(block, is_trap)) continue;
    for (BasicBlock* from : predecessors(&block)) edges.emplace_back(from, &block);
  }
  DomTreeUpdater no_trees(DomTreeUpdater::UpdateStrategy::Lazy);
  for (const auto& [from, end] : edges) {
    auto* branch = dyn_cast<BranchInst>(from->getTerminator());
    if (!branch || branch->isUnconditional()) continue;
    BasicBlock* other = branch->getSuccessor(branch->getSuccessor(0) == end ? 1 : 0);
    if (other == end) continue;
    ValueToValueMapTy copies;
    BasicBlock* copy =
        DuplicateInstructionsInSplitBetween(end, from, end->getTerminator(), copies, no_trees);
    end->removePredecessor(copy, /*KeepOneInputPHIs=*/true);
    copy->getTerminator()->setSuccessor(0, other);
    for (PHINode& phi : other->phis()) phi.addIncoming(phi.getIncomingValueForBlock(from), copy);
  }
}

/// Whether `row` only goes into a work-item's rank in its group, which says nothing of the shape.
bool only_ranks(const Value& row) {
  const auto is_width = [](const Value* value) {
    while (isa<CastInst>(value)) value = cast<CastInst>(value)->getOperand(0);
    return isa<Argument>(value) &&
           cast<Argument>(value)->getArgNo() == parameter::of(ir::Intrinsic::local_size, 0);
  };
  return all_of(row.users(), [&](const User* user) {
    const unsigned opcode = cast<Instruction>(user)->getOpcode();
    if (opcode == Instruction::Mul) return any_of(user->operand_values(), is_width);
    return (isa<CastInst>(user) || opcode == Instruction::Add) && only_ranks(*user);
  });
}

bool has_rows(const Function& item) {
  return !item.getArg(parameter::of(ir::Intrinsic::global_id, 1))->use_empty() ||
         !only_ranks(*item.getArg(parameter::of(ir::Intrinsic::local_id, 1)));
}

}  // namespace

void mark_array_loops(Function& function, Optimiser& optimiser) {
  FunctionAnalysisManager& analyses = optimiser.analyses();
  for (Loop* loop : analyses.getResult<LoopAnalysis>(function)) {
    mark_nest(*loop, analyses.getResult<ScalarEvolutionAnalysis>(function));
  }
}

void simplify(Kernel& kernel, Optimiser& optimiser) {
  Function& function = *kernel.function;
  drop_volatile_on_local_memory(function);
  narrow_index_arithmetic(function);
  rejoin_after_traps(function);
  optimiser.run(function,
                "lower-expect,sroa,sccp,early-cse<memssa>,simplifycfg,loop-mssa(loop-rotate,licm),"
                "simplifycfg,loop-simplify");
  if (kernel.has_warps) find_global_ids(function);

  mark_array_loops(function, optimiser);
  optimiser.run(function,
                "instsimplify,unroll-marked,simplifycfg,sroa,early-cse<memssa>,simplifycfg,adce");
  kernel.has_rows = has_rows(function);
}

}  // namespace weft::spmd
