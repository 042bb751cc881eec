#include "compiler/spmd/widen_checks.hpp"

#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/guess.hpp"
#include "image/check_abi.hpp"

namespace weft::spmd {

using namespace llvm;
using image::CheckState;

namespace {

class CheckWidener : Widening {
 public:
  CheckWidener(const Widening& widening, Value* mask) : Widening(widening), mask_(mask) {}

  void emit(const Note& note) {
    Note shared = note;
    shared.launch = values.base(note.launch);
    shared.item = first_item(note.item);
    Value* lanes = as_set(builder.CreateFreeze(builder.narrow(mask_, values.wide(note.condition))));
    builder.usually(
        builder.CreateIsNull(lanes), [] { return nullptr; },
        [&] {
          tell_of(builder, shared, lanes,
                  series_of(note.word, shared.launch, offsetof(CheckState, words)));
          return nullptr;
        });
  }

  Value* emit(const Guard& guard, const Instruction& call) {
    Guard shared = guard;
    shared.root = shapes.of(guard.root).is_uniform() ? values.base(guard.root)
                                                     : Constant::getNullValue(builder.getPtrTy());
    shared.bytes = values.base(guard.bytes);
    shared.launch = values.base(guard.launch);
    shared.item = first_item(guard.item);

    // A negative length would wrap round in the tests of a vector.
    Value* is_sane = builder.CreateIsNotNeg(shared.bytes);
    Value* refused = builder.usually(
        builder.CreateAnd(is_admitted(shared), is_sane), [&] { return builder.getInt64(0); },
        [&] {
          Value* lanes = as_set(mask_);
          return builder.CreateXor(
              lanes, ask_about(builder, shared, lanes, addresses_of(shared),
                               series_of(guard.value, shared.launch, offsetof(CheckState, words))));
        });
    refused = builder.CreateTrunc(refused, builder.getIntNTy(builder.lanes()));
    if (shapes.of(&call).is_uniform()) {
      return builder.CreateSelect(builder.CreateIsNull(refused), values.base(guard.address),
                                  spare_for(builder, shared));
    }
    values.define_refused(&call, refused);
    return builder.blend(builder.mask_of(refused), builder.splat(spare_for(builder, shared)),
                         values.wide(guard.address));
  }

 private:
  Value* as_set(Value* mask) {
    return builder.CreateZExt(builder.bits(mask), builder.getInt64Ty());
  }

  /// A rank that has come back from the frame is known only in the live lanes.
  Value* first_item(Value* item) {
    if (shapes.of(item).is_strided()) return values.base(item);
    Value* lane = builder.CreateBinaryIntrinsic(Intrinsic::cttz, as_set(mask_), builder.getTrue());
    return builder.CreateSub(values.in_lane(item, lane), lane);
  }

  Series series_of(Value* scalar, Value* launch, std::size_t list) {
    const Shape shape = shapes.of(scalar);
    if (shape.is_uniform()) return {values.base(scalar)};
    builder.CreateStore(words_of(scalar), in_check_state(builder, launch, list));
    return {builder.getInt64(0), image::listed};
  }

  Series addresses_of(const Guard& guard) {
    const Shape shape = shapes.of(guard.address);
    if (shape.is_strided()) return {values.base(guard.address), shape.stride};
    return series_of(guard.address, guard.launch, offsetof(CheckState, addresses));
  }

  Value* words_of(Value* scalar) {
    Type* words = builder.widen(builder.getInt64Ty());
    Value* wide = builder.CreateFreeze(values.wide(scalar));
    return scalar->getType()->isPointerTy() ? builder.CreatePtrToInt(wide, words)
                                            : builder.CreateZExt(wide, words);
  }

  /// A range counts its dead lanes too, which only sends the odd vector the long way.
  Value* is_admitted(const Guard& guard) {
    const Slot slot(builder, guard);
    const Shape shape = shapes.of(guard.address);
    const auto as_range = [&](Value* first) {
      return slot.admits(builder, guard, {first, shape.stride}, builder.lanes());
    };
    if (shape.is_strided()) return as_range(values.base(guard.address));
    if (shape.is_varying()) return admits_each(slot, guard);
    const Guess guess = test_guess(*this, guard.address, mask_);
    return builder.usually(
        builder.CreateLogicalAnd(guess.holds, as_range(guess.base)),
        [&] { return builder.getTrue(); }, [&] { return admits_each(slot, guard); });
  }

  /// An access that does not fit leaves a negative distance to one end. Vector units without mask
  /// registers test signs much faster than they compare.
  Value* admits_each(const Slot& slot, const Guard& guard) {
    Value* offsets = builder.CreateSub(words_of(guard.address), builder.splat(slot.start));
    Value* room =
        builder.CreateSub(builder.splat(builder.CreateSub(slot.bytes, guard.bytes)), offsets);
    Value* skew = builder.CreateNeg(builder.CreateAnd(offsets, guard.alignment - 1));
    Value* misfits = builder.CreateIsNeg(builder.CreateOr({offsets, room, skew}));
    return builder.CreateNot(builder.any(builder.narrow(mask_, misfits)));
  }

  Value* mask_;
};

}  // namespace

Value* widen_check(const Widening& widening, Instruction& check, Value* mask) {
  CheckWidener widener(widening, mask);
  if (const std::optional<Guard> guard = Guard::of(check)) return widener.emit(*guard, check);
  widener.emit(*Note::of(check));
  return nullptr;
}

}  // namespace weft::spmd
