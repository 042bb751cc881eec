#include "compiler/spmd/batching.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#include <bit>

#include "compiler/spmd/votes.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr unsigned longest_batch = 16;
constexpr unsigned shortest_batch = 4;
constexpr unsigned most_copied_instructions = 640;
/// A shorter loop does not repay the tests.
constexpr unsigned fewest_trips = 8;

/// 0 if the loop is better left alone.
unsigned batch_length(const Loop& loop, const Tracks& tracks, const Machine& machine) {
  unsigned size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  unsigned length = std::min(longest_batch, std::bit_floor(most_copied_instructions / size));
  if (!tracks.has(Track::Use::walk)) return tracks.has(Track::Use::fixed) && length > 0 ? 1 : 0;
  for (const Track& track : tracks.all) {
    if (track.use != Track::Use::walk) continue;
    length = std::min<unsigned>(length, machine.vector_bytes / track.bytes());
  }
  return length >= shortest_batch ? length : 0;
}

/// Emits the tests and addresses in the preheader, which leaves all analyses true.
class Preparer {
 public:
  Preparer(const Loop& loop, PredicatedScalarEvolution& evolution)
      : loop_(loop),
        evolution_(evolution),
        end_(loop.getLoopPreheader()->getTerminator()),
        builder_(end_),
        expander_(*evolution.getSE(), "batch") {}

  std::optional<Batching> prepare(Tracks tracks, unsigned length) {
    const SCEV* count = evolution_.getBackedgeTakenCount();
    const auto is_safe = [&](const SCEV* each) {
      return !each || expander_.isSafeToExpandAt(each, end_);
    };
    if (isa<SCEVCouldNotCompute>(count) || !is_safe(count) ||
        !all_of(tracks.all,
                [&](const Track& each) { return is_safe(each.start) && is_safe(each.step); })) {
      return std::nullopt;
    }
    const unsigned fewest = std::max(length, fewest_trips);
    const auto* most =
        dyn_cast<SCEVConstant>(evolution_.getSE()->getConstantMaxBackedgeTakenCount(&loop_));
    if (count->getType()->getIntegerBitWidth() > 64 || (most && most->getAPInt().ult(fewest - 1))) {
      return std::nullopt;
    }

    Value* last = builder_.CreateZExt(expand(count), builder_.getInt64Ty());
    Value* trips = builder_.CreateAdd(last, builder_.getInt64(1));
    Value* holds =
        builder_.CreateNot(expander_.expandCodeForPredicate(&evolution_.getPredicate(), end_));
    for (const auto& [one, other] : tracks.hazards) {
      holds = builder_.CreateAnd(lie_apart(tracks.all[one], tracks.all[other], last), holds);
    }
    auto starts = map_to_vector(tracks.all, [&](const Track& track) -> Value* {
      if (track.use == Track::Use::walk) return expand(track.start);
      return track.use == Track::Use::fixed ? track.address() : nullptr;
    });
    return Batching{
        .blocks = SmallVector<BasicBlock*>(loop_.blocks()),
        .preheader = end_->getParent(),
        .latch = loop_.getLoopLatch(),
        .exit = loop_.getExitBlock(),
        .tracks = std::move(tracks),
        .starts = std::move(starts),
        .length = length,
        .trips = trips,
        .may_batch = builder_.CreateLogicalAnd(
            builder_.CreateICmpUGE(trips, builder_.getInt64(fewest)), emit_vote(builder_, holds))};
  }

 private:
  Value* expand(const SCEV* value) { return expander_.expandCodeFor(value, nullptr, end_); }

  /// The lowest address of the track, and the one past its highest.
  std::pair<Value*, Value*> range_of(const Track& track, Value* last_trip) {
    Value* zero = builder_.getInt64(0);
    Value* start = builder_.CreatePtrToInt(expand(track.start), zero->getType());
    Value* reach = builder_.CreateMul(expand(track.step), last_trip);
    Value* above = builder_.CreateAdd(builder_.CreateBinaryIntrinsic(Intrinsic::smax, reach, zero),
                                      builder_.getInt64(track.bytes()));
    return {builder_.CreateAdd(start, builder_.CreateBinaryIntrinsic(Intrinsic::smin, reach, zero)),
            builder_.CreateAdd(start, above)};
  }

  Value* lie_apart(const Track& one, const Track& other, Value* last_trip) {
    const auto [low, high] = range_of(one, last_trip);
    const auto [other_low, other_high] = range_of(other, last_trip);
    return builder_.CreateOr(builder_.CreateICmpULE(high, other_low),
                             builder_.CreateICmpULE(other_high, low));
  }

  const Loop& loop_;
  PredicatedScalarEvolution& evolution_;
  Instruction* end_;
  IRBuilder<> builder_;
  SCEVExpander expander_;
};

bool has_plain_form(const Loop& loop, const Shapes& shapes) {
  return loop.isInnermost() && loop.getExitingBlock() == loop.getLoopLatch() &&
         loop.getExitBlock() && !shapes.divergence().diverges(loop);
}

}  // namespace

std::vector<Batching> prepare_batches(Function& function, const Machine& machine,
                                      Optimiser& optimiser) {
  FunctionAnalysisManager& analyses = optimiser.analyses();
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  if (loops.empty()) return {};
  const Schedule schedule(function);
  const Shapes shapes(schedule, Scope::vector);
  std::vector<Batching> batchings;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    if (!has_plain_form(*schedule.loops().getLoopFor(loop->getHeader()), shapes)) continue;
    PredicatedScalarEvolution evolution(analyses.getResult<ScalarEvolutionAnalysis>(function),
                                        *loop);
    std::optional<Tracks> tracks =
        find_tracks(*loop, shapes, evolution, analyses.getResult<AAManager>(function));
    const unsigned length = tracks ? batch_length(*loop, *tracks, machine) : 0;
    if (length == 0) continue;
    if (auto batching = Preparer(*loop, evolution).prepare(std::move(*tracks), length)) {
      batchings.push_back(std::move(*batching));
    }
  }
  return batchings;
}

}  // namespace weft::spmd
