#include "compiler/spmd/guess.hpp"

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

 private:
  Value* base_of(Value* value, unsigned depth) {
    if (shapes.of(value).is_strided()) return values.base(value);
    auto& instruction = cast<Instruction>(*value);
    if (const std::optional<Guard> guard = Guard::of(instruction);
        guard && shapes.of(guard->address).as_guess() == shapes.of(value)) {
      require(builder.CreateIsNull(values.refused(value)));
      return base_of(guard->address, depth);
    }
    if (depth == deepest_expression || !shapes.inherits_guess(instruction)) return observe(value);

    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) operand.set(base_of(operand, depth + 1));
    copy->dropPoisonGeneratingAnnotations();
    builder.Insert(copy);
    if (isa<SExtInst, ZExtInst>(copy))
      require_no_wrap(cast<CastInst>(*copy), shapes.of(value).stride);
    return copy;
  }

  Value* observe(Value* value) {
    Value* lanes = builder.CreateFreeze(values.wide(value));
    Value* base = builder.CreateExtractElement(lanes, std::uint64_t{0});
    Value* strays = builder.CreateICmpNE(lanes, builder.sequence(base, shapes.of(value).stride));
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

}  // namespace

Guess test_guess(const Widening& widening, Value* likely, Value* mask) {
  return GuessTester(widening, mask).test(likely);
}

}  // namespace weft::spmd
