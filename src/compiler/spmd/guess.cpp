#include "compiler/spmd/guess.hpp"

#include <limits>

#include "compiler/spmd/access.hpp"
#include "compiler/spmd/checks.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr unsigned deepest_expression = 8;

class GuessTester : Widening {
 public:
  GuessTester(const Widening& widening, Value* mask)
      : Widening(widening), mask_(mask), holds_(builder.getTrue()) {}

  Guess test(Value* likely) {
    Value* base = base_of(likely, 0);
    return {.holds = holds_, .base = base};
  }

  Guess test_table(GetElementPtrInst& address, Value* index) {
    Value* first = observe(index, 1);
    // Either extension then leaves all lanes as they are.
    const unsigned last_start = std::numeric_limits<std::int32_t>::max() - builder.lanes();
    if (index->getType()->isIntegerTy(32)) {
      require(builder.CreateICmpULE(first, builder.getInt32(last_start)));
    }
    return {.holds = holds_,
            .base = builder.CreateGEP(address.getSourceElementType(),
                                      values.base(address.getPointerOperand()), first)};
  }

 private:
  Value* base_of(Value* value, unsigned depth) {
    if (shapes.of(value).is_strided()) return values.base(value);
    auto& instruction = cast<Instruction>(*value);
    if (const std::optional<Guard> guard = Guard::of(instruction);
        guard && shapes.of(guard->address).as_guess() == shapes.of(value)) {
      require(builder.CreateIsNull(values.refused(value)));
      return base_of(guard->address, depth);
    }
    if (depth == deepest_expression || !shapes.inherits_guess(instruction)) {
      return observe(value, shapes.of(value).stride);
    }

    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) operand.set(base_of(operand, depth + 1));
    copy->dropPoisonGeneratingAnnotations();
    builder.Insert(copy);
    if (isa<SExtInst, ZExtInst>(copy))
      require_no_wrap(cast<CastInst>(*copy), shapes.of(value).stride);
    return copy;
  }

  Value* observe(Value* value, std::int64_t stride) {
    Value* lanes = builder.CreateFreeze(values.wide(value));
    Value* base = builder.CreateExtractElement(lanes, std::uint64_t{0});
    Value* strays = builder.CreateICmpNE(lanes, builder.sequence(base, stride));
    require(builder.CreateNot(builder.any(builder.narrow(mask_, strays))));
    return base;
  }

  void require_no_wrap(CastInst& extension, std::int64_t stride) {
    const APInt reach(64, static_cast<std::uint64_t>(stride) * (builder.lanes() - 1));
    const auto in_last_lane = [&](Value* base) {
      return builder.CreateAdd(base,
                               builder.getInt(reach.trunc(base->getType()->getIntegerBitWidth())));
    };
    Value* extended = builder.CreateCast(
        extension.getOpcode(), in_last_lane(extension.getOperand(0)), extension.getType());
    require(builder.CreateICmpEQ(extended, in_last_lane(&extension)));
  }

  void require(Value* condition) { holds_ = builder.CreateAnd(condition, holds_); }

  Value* mask_;
  Value* holds_;
};

bool is_from_table(const Value* index, const Shapes& shapes) {
  const auto* source = dyn_cast<Instruction>(index);
  if (source && source->getOpcode() == Instruction::Add) {
    const unsigned moving = shapes.of(source->getOperand(0)).is_mostly_uniform() ? 1 : 0;
    if (!shapes.of(source->getOperand(1 - moving)).is_mostly_uniform()) return false;
    source = dyn_cast<Instruction>(source->getOperand(moving));
  }
  return isa_and_nonnull<LoadInst>(source) &&
         classify_access(*source, shapes).kind == Access::Kind::span;
}

}  // namespace

std::optional<Guess> test_table(const Widening& widening, Value* address,
                                std::uint64_t element_bytes, Value* mask) {
  auto* step = dyn_cast<GetElementPtrInst>(address);
  if (!step || step->getNumIndices() != 1 ||
      !widening.shapes.of(step->getPointerOperand()).is_uniform() ||
      step->getDataLayout().getTypeAllocSize(step->getSourceElementType()) != element_bytes) {
    return std::nullopt;
  }
  Value* index = step->getOperand(1);
  if (isa<SExtInst, ZExtInst>(index)) index = cast<CastInst>(index)->getOperand(0);
  const bool is_wide = index->getType()->isIntegerTy(32) || index->getType()->isIntegerTy(64);
  if (!is_wide || !is_from_table(index, widening.shapes)) return std::nullopt;
  return GuessTester(widening, mask).test_table(*step, index);
}

Guess test_guess(const Widening& widening, Value* likely, Value* mask) {
  return GuessTester(widening, mask).test(likely);
}

}  // namespace weft::spmd
