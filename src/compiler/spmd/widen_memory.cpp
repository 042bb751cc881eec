#include "compiler/spmd/widen_memory.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/spmd/access.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/frame.hpp"
#include "compiler/spmd/guess.hpp"
#include "compiler/spmd/parts.hpp"
#include "compiler/spmd/transpose.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// One load or store. Its value is handled as one vector for each component.
class AccessWidener : Widening {
 public:
  AccessWidener(const Widening& widening, Instruction& access, Value* mask)
      : Widening(widening),
        access_(access),
        mask_(mask),
        store_(dyn_cast<StoreInst>(&access)),
        address_(getLoadStorePointerOperand(&access)),
        type_(getLoadStoreType(&access)),
        element_(type_->getScalarType()),
        element_bytes_(access.getDataLayout().getTypeStoreSize(element_)),
        components_(std::max(1U, part_count(type_))),
        alignment_(commonAlignment(getLoadStoreAlignment(&access), element_bytes_)) {}

  Value* emit() {
    const Access how = classify_access(access_, shapes);
    if (how.kind == Access::Kind::scattered) return through_table_or_scattered();
    if (how.kind == Access::Kind::pieces) return pieces();
    const auto from = [&](Value* base) {
      return how.kind == Access::Kind::uniform ? uniform(base) : span(base, how.step);
    };
    if (!how.is_guess) return from(values.base(address_));

    const Guess guess = test_guess(*this, address_, mask_);
    const std::optional<Guard> guard = Guard::of(*address_);
    const bool stays_in_step =
        guard && shapes.of(guard->address).is_strided() && machine.can_mask(element_bytes_);
    return builder.usually(
        guess.holds, [&] { return from(guess.base); },
        [&] { return stays_in_step ? without_refused_lanes(guess.base, how.step) : scattered(); });
  }

 private:
  using Components = SmallVector<Value*, 4>;

  Value* uniform(Value* address) {
    Instruction* copy = access_.clone();
    if (!store_) {
      copy->setOperand(LoadInst::getPointerOperandIndex(), address);
      return builder.splat(builder.Insert(copy));
    }
    // As if the lanes had stored in turn.
    Value* dead_at_top =
        builder.CreateBinaryIntrinsic(Intrinsic::ctlz, builder.bits(mask_), builder.getTrue());
    Value* last =
        builder.CreateSub(builder.getIntN(builder.lanes(), builder.lanes() - 1), dead_at_top);
    copy->setOperand(0, values.in_lane(store_->getValueOperand(), last));
    copy->setOperand(StoreInst::getPointerOperandIndex(), address);
    builder.Insert(copy);
    return nullptr;
  }

  Value* span(Value* base, std::int64_t step) {
    if (builder.is_every_lane(mask_)) return span(base, step, mask_);
    if (is_interleaved_frame_access(access_) && shapes.of(address_).is_strided() && step == 1 &&
        !(store_ && machine.is_predicated)) {
      return in_own_frame(base);
    }
    const bool can_mask = machine.can_mask(element_bytes_);
    if (can_mask && (machine.is_predicated || !store_)) return span(base, step, mask_);
    // Without mask registers, even a masked store that exists can cost as much as a scatter.
    return builder.usually(
        builder.all(mask_), [&] { return span(base, step, builder.every_lane()); },
        [&] { return can_mask ? span(base, step, mask_) : scattered(); });
  }

  /// Every access has this way, which next to none ever takes. It is far less code than a gather.
  Value* without_refused_lanes(Value* base, std::int64_t step) {
    Value* mask =
        builder.narrow(mask_, builder.CreateNot(builder.mask_of(values.refused(address_))));
    Value* result = span(base, step, mask);
    return store_ ? nullptr
                  : builder.blend(mask, result, Constant::getNullValue(result->getType()));
  }

  Value* in_own_frame(Value* base) {
    Value* old = read(base, builder.every_lane());
    if (!store_) return old;
    write(builder.blend(mask_, stored().front(), old), base, builder.every_lane());
    return nullptr;
  }

  /// Components share one range if the lanes' values do not overlap.
  Value* span(Value* base, std::int64_t step, Value* mask) {
    const unsigned together = std::abs(step) >= components_ ? components_ : 1;
    const std::int64_t lowest = std::min<std::int64_t>(0, step * (builder.lanes() - 1));
    const unsigned length = std::abs(step) * builder.lanes();
    const auto position = [&](unsigned lane, unsigned component) {
      return static_cast<int>((lane * step) + component - lowest);
    };

    // For each element of the range: which lane's it is, and where it is in the joined components.
    SmallVector<int, 64> owners(length, static_cast<int>(builder.lanes()));
    SmallVector<int, 64> sources(length, PoisonMaskElem);
    for (const unsigned component : seq(together)) {
      for (const unsigned lane : seq(builder.lanes())) {
        owners[position(lane, component)] = static_cast<int>(lane);
        sources[position(lane, component)] = static_cast<int>((component * builder.lanes()) + lane);
      }
    }
    Value* wanted = step == 1 ? mask : builder.CreateShuffleVector(mask, builder.no_lane(), owners);

    Components parts = store_ ? stored() : Components();
    for (unsigned first = 0; first < components_; first += together) {
      Value* start = offset(base, lowest + first);
      if (store_) {
        Value* joined = together == 1 ? parts[first] : concatenateVectors(builder, parts);
        write(step == 1 ? joined : builder.CreateShuffleVector(joined, sources), start, wanted);
        continue;
      }
      Value* range = read(start, wanted);
      for (const unsigned component : seq(together)) {
        const auto picks = map_to_vector(seq(builder.lanes()),
                                         [&](unsigned lane) { return position(lane, component); });
        parts.push_back(step == 1 ? range : builder.CreateShuffleVector(range, picks));
      }
    }
    return loaded(parts);
  }

  /// Sending dead lanes to a spare place is shorter than a branch on each lane.
  Value* harmless_addresses() {
    if (builder.is_every_lane(mask_)) return values.wide(address_);
    Value* spare = builder.CreateAddrSpaceCast(builder.temporary(type_), address_->getType());
    return builder.blend(mask_, values.wide(address_), builder.splat(spare));
  }

  /// Where all lanes move along by one offset, their starts can leave the vector ahead of the loop.
  SmallVector<Value*> address_of_each_lane() {
    auto* step = dyn_cast<GetElementPtrInst>(address_);
    if (!step || step->getNumIndices() != 1 || !shapes.of(step->getOperand(1)).is_uniform() ||
        (store_ && !builder.is_every_lane(mask_))) {
      return builder.each_lane(harmless_addresses());
    }
    Value* starts = values.wide(step->getPointerOperand());
    Value* first_live =
        builder.CreateBinaryIntrinsic(Intrinsic::cttz, builder.bits(mask_), builder.getTrue());
    starts = builder.blend(mask_, starts,
                           builder.splat(builder.CreateExtractElement(starts, first_live)));
    return map_to_vector(builder.each_lane(starts), [&](Value* start) {
      return builder.CreateGEP(step->getSourceElementType(), start,
                               values.base(step->getOperand(1)));
    });
  }

  Value* pieces() {
    const SmallVector<Value*> addresses = address_of_each_lane();
    if (store_) {
      for (const auto& [piece, address] : zip(pieces_of(builder, stored()), addresses)) {
        described(builder.CreateAlignedStore(piece, address, alignment_));
      }
      return nullptr;
    }
    return loaded(components_of(builder, map_to_vector(addresses, [&](Value* address) -> Value* {
                                  return described(
                                      builder.CreateAlignedLoad(type_, address, alignment_));
                                })));
  }

  Value* through_table_or_scattered() {
    const bool can_span = builder.is_every_lane(mask_) || machine.can_mask(element_bytes_);
    const auto run = can_span ? test_table(*this, address_, element_bytes_, mask_) : std::nullopt;
    if (!run) return scattered();
    return builder.usually(
        run->holds, [&] { return span(run->base, 1, mask_); }, [&] { return scattered(); });
  }

  Value* scattered() {
    Value* addresses = machine.is_predicated ? values.wide(address_) : harmless_addresses();
    Value* mask = machine.is_predicated ? mask_ : builder.every_lane();
    Components parts = store_ ? stored() : Components();
    for (const unsigned component : seq(components_)) {
      Value* at = offset(addresses, component);
      if (store_) {
        builder.CreateMaskedScatter(parts[component], at, alignment_, mask);
      } else {
        parts.push_back(builder.CreateMaskedGather(builder.widen(element_), at, alignment_, mask));
      }
    }
    return loaded(parts);
  }

  Value* read(Value* start, Value* mask) {
    auto* type = VectorType::get(element_, cast<VectorType>(mask->getType()));
    if (is_full(mask)) return described(builder.CreateAlignedLoad(type, start, alignment_));
    return described(builder.CreateMaskedLoad(type, start, alignment_, mask));
  }

  void write(Value* elements, Value* start, Value* mask) {
    if (is_full(mask)) {
      described(builder.CreateAlignedStore(elements, start, alignment_));
    } else {
      described(builder.CreateMaskedStore(elements, start, alignment_, mask));
    }
  }

  static bool is_full(const Value* mask) {
    return isa<Constant>(mask) && cast<Constant>(mask)->isAllOnesValue();
  }

  Instruction* described(Instruction* wide) const {
    wide->copyMetadata(access_, {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias});
    // A tag that names a field would be wrong about the offsets of the other lanes.
    if (MDNode* tag = access_.getMetadata(LLVMContext::MD_tbaa);
        tag && tag->getOperand(0) == tag->getOperand(1)) {
      wide->setMetadata(LLVMContext::MD_tbaa, tag);
    }
    return wide;
  }

  Value* offset(Value* address, std::int64_t elements) {
    if (elements == 0) return address;
    return builder.CreateGEP(element_, address,
                             ConstantInt::getSigned(builder.getInt64Ty(), elements));
  }

  Components stored() {
    Value* wide = values.wide(store_->getValueOperand());
    if (!type_->isVectorTy()) return {wide};
    return map_to_vector<4>(seq(components_),
                            [&](unsigned i) { return get_part(builder, wide, i); });
  }

  Value* loaded(const Components& parts) {
    if (store_) return nullptr;
    if (!type_->isVectorTy()) return parts.front();
    return make_from_parts(builder, builder.widen(type_), [&](unsigned i) { return parts[i]; });
  }

  Instruction& access_;
  Value* mask_;
  StoreInst* store_;
  Value* address_;
  Type* type_;
  Type* element_;
  std::uint64_t element_bytes_;
  unsigned components_;
  Align alignment_;
};

}  // namespace

Value* widen_access(const Widening& widening, Instruction& access, Value* mask) {
  return AccessWidener(widening, access, mask).emit();
}

}  // namespace weft::spmd
