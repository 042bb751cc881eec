#include "compiler/spmd/access.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/parts.hpp"
#include "compiler/spmd/widen_atomic.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// A span may hold this many elements for each one that is wanted.
constexpr std::int64_t sparsest_span = 4;

bool is_simple_call(const CallInst& call, const Shapes& shapes) {
  const Function* callee = call.getCalledFunction();
  if (callee && ir::is_math(*callee)) return true;
  const Intrinsic::ID id = call.getIntrinsicID();
  if (id == Intrinsic::prefetch) return true;
  return isTriviallyVectorizable(id) && all_of(call.args(), [&](const Use& argument) {
           return !isVectorIntrinsicWithScalarOpAtArg(id, argument.getOperandNo(), nullptr) ||
                  shapes.of(argument).is_uniform();
         });
}

}  // namespace

Access classify_access(const Instruction& load_or_store, const Shapes& shapes) {
  const Shape address = shapes.of(getLoadStorePointerOperand(&load_or_store));
  if (address.is_uniform()) return {.kind = Access::Kind::uniform};

  Type* type = getLoadStoreType(&load_or_store);
  if (type->isAggregateType() || load_or_store.isAtomic() || load_or_store.isVolatile()) return {};
  const std::uint64_t bits = load_or_store.getDataLayout().getTypeSizeInBits(type->getScalarType());
  if (bits < 8 || bits > 64 || !isPowerOf2_64(bits)) return {};

  if (address.is_mostly_uniform() && isa<LoadInst>(load_or_store)) {
    return {.kind = Access::Kind::uniform, .is_guess = true};
  }
  const auto bytes = static_cast<std::int64_t>(bits / 8);
  const std::int64_t longest_step = std::max<std::int64_t>(sparsest_span, part_count(type));
  const std::int64_t step = address.stride / bytes;
  if (step == 0 || address.stride % bytes != 0 || step > longest_step || step < -longest_step) {
    return {.kind = part_count(type) > 1 ? Access::Kind::pieces : Access::Kind::scattered};
  }
  return {.kind = Access::Kind::span, .step = step, .is_guess = !address.is_strided()};
}

bool is_serial(const Instruction& instruction, const Shapes& shapes) {
  if (isa<LoadInst, StoreInst>(instruction)) {
    return classify_access(instruction, shapes).kind == Access::Kind::serial;
  }
  if (is_check(instruction)) {
    const std::optional<Guard> guard = Guard::of(instruction);
    return guard && !shapes.of(guard->bytes).is_uniform();
  }
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
    return !can_combine(*update, shapes);
  if (isa<PHINode, ExtractValueInst, InsertValueInst, AssumeInst>(instruction) ||
      instruction.isTerminator()) {
    return false;
  }
  if (isa<ExtractElementInst, InsertElementInst>(instruction)) {
    const auto* index =
        dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
    return !index || index->uge(part_count(instruction.getOperand(0)->getType()));
  }
  if (isa<SelectInst>(instruction)) return instruction.getOperand(0)->getType()->isVectorTy();

  const auto is_short_vector = [](const Value* value) { return value->getType()->isVectorTy(); };
  if (is_short_vector(&instruction) || any_of(instruction.operands(), is_short_vector)) return true;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return !is_simple_call(*call, shapes);
  return instruction.getType()->isAggregateType() ||
         !isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, FreezeInst, GetElementPtrInst>(
             instruction);
}

bool gains_little(const Instruction& instruction, const Shapes& shapes) {
  if (shapes.of(&instruction).is_strided()) return false;
  return is_serial(instruction, shapes) ||
         (isa<LoadInst, StoreInst>(instruction) &&
          classify_access(instruction, shapes).kind >= Access::Kind::pieces);
}

}  // namespace weft::spmd
