#include "compiler/spmd/tracks.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/access.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// More tests than this would cost a loop of common length more than it gains.
constexpr std::size_t most_hazards = 12;

class TrackFinder {
 public:
  TrackFinder(const Loop& loop, const Shapes& shapes, PredicatedScalarEvolution& evolution,
              AAResults& aliases)
      : loop_(loop), shapes_(shapes), evolution_(evolution), aliases_(aliases) {}

  std::optional<Tracks> find() {
    for (BasicBlock* block : loop_.blocks()) {
      for (Instruction& instruction : *block) {
        if (!add(instruction)) return std::nullopt;
      }
    }
    for (Track& track : tracks_.all) track.use = use_of(track);
    for (const unsigned one : seq(tracks_.all.size())) {
      for (const unsigned other : seq(one)) {
        if (!is_hazard(tracks_.all[one], tracks_.all[other])) continue;
        if (!follow(tracks_.all[one]) || !follow(tracks_.all[other])) return std::nullopt;
        tracks_.hazards.emplace_back(one, other);
      }
    }
    if (tracks_.hazards.size() > most_hazards) return std::nullopt;
    return std::move(tracks_);
  }

 private:
  bool add(Instruction& instruction) {
    if (!isa<LoadInst, StoreInst>(instruction)) {
      return isa<AssumeInst>(instruction) ||
             (!instruction.mayReadFromMemory() && !instruction.mayHaveSideEffects());
    }
    if (instruction.isAtomic() || instruction.isVolatile()) return false;
    ScalarEvolution& exact = *evolution_.getSE();
    const auto [found, is_new] = numbers_.try_emplace(
        {exact.getSCEV(getLoadStorePointerOperand(&instruction)), getLoadStoreType(&instruction)},
        tracks_.all.size());
    if (is_new) tracks_.all.emplace_back();
    tracks_.all[found->second].accesses.push_back(&instruction);
    return true;
  }

  /// Finds the start and the step, if there are any.
  bool follow(Track& track) {
    ScalarEvolution& exact = *evolution_.getSE();
    if (loop_.isLoopInvariant(track.address())) {
      track.start = exact.getUnknown(track.address());
      track.step = exact.getZero(exact.getEffectiveSCEVType(track.address()->getType()));
    } else if (const SCEVAddRecExpr* moving = evolution_.getAsAddRec(track.address());
               moving && moving->isAffine() && moving->getLoop() == &loop_) {
      track.start = moving->getStart();
      track.step = moving->getStepRecurrence(exact);
    }
    return track.start != nullptr;
  }

  Track::Use use_of(Track& track) {
    // Otherwise the address may be invalid in some trip, or another work-item's to write.
    const bool is_in_every_trip = any_of(track.accesses, [&](const Instruction* access) {
      return isa<StoreInst>(access) == track.writes() &&
             shapes_.schedule().dominators().dominates(access->getParent(), loop_.getLoopLatch());
    });
    if (!is_in_every_trip) return Track::Use::plain;
    if (loop_.isLoopInvariant(track.address())) {
      return track.writes() ? Track::Use::fixed : Track::Use::plain;
    }
    if (track.type()->isVectorTy() ||
        classify_access(*track.accesses.front(), shapes_).kind != Access::Kind::scattered ||
        !follow(track)) {
      return Track::Use::plain;
    }
    const auto* step = dyn_cast<SCEVConstant>(track.step);
    return step && step->getAPInt() == track.bytes() ? Track::Use::walk : Track::Use::plain;
  }

  [[nodiscard]] bool is_hazard(const Track& one, const Track& other) const {
    if (one.use == Track::Use::plain && other.use == Track::Use::plain) return false;
    if (!one.writes() && !other.writes()) return false;
    const unsigned space = getLoadStoreAddressSpace(one.accesses.front());
    const unsigned other_space = getLoadStoreAddressSpace(other.accesses.front());
    if (is_contained({space, other_space}, ir::local_space) &&
        is_contained({space, other_space}, ir::global_space)) {
      return false;
    }
    return !aliases_.isNoAlias(anywhere_on(one), anywhere_on(other));
  }

  static MemoryLocation anywhere_on(const Track& track) {
    AAMDNodes tags{};
    tags.TBAA = track.accesses.front()->getAAMetadata().TBAA;
    for (const Instruction* access : track.accesses) tags = tags.merge(access->getAAMetadata());
    return MemoryLocation::getBeforeOrAfter(track.address(), tags);
  }

  const Loop& loop_;
  const Shapes& shapes_;
  PredicatedScalarEvolution& evolution_;
  AAResults& aliases_;
  DenseMap<std::pair<const SCEV*, Type*>, unsigned> numbers_;
  Tracks tracks_;
};

}  // namespace

Align Track::alignment() const {
  Align least(PowerOf2Ceil(bytes()));
  for (const Instruction* access : accesses) least = std::min(least, getLoadStoreAlignment(access));
  return least;
}

std::optional<Tracks> find_tracks(const Loop& loop, const Shapes& shapes,
                                  PredicatedScalarEvolution& evolution, AAResults& aliases) {
  return TrackFinder(loop, shapes, evolution, aliases).find();
}

}  // namespace weft::spmd
