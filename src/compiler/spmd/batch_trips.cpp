#include "compiler/spmd/batch_trips.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/spmd/batching.hpp"
#include "compiler/spmd/weights.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// Builds the copy. In it, each track that is not plain lives in a variable.
class Copier {
 public:
  explicit Copier(const Batching& batching)
      : batching_(batching),
        header_(*batching.blocks.front()),
        function_(*header_.getParent()),
        builder_(function_.getContext()) {}

  void run() {
    BasicBlock* before = new_block("batches.start");
    BasicBlock* rest = SplitEdge(batching_.preheader, &header_);
    ReplaceInstWithInst(batching_.preheader->getTerminator(),
                        BranchInst::Create(before, rest, batching_.may_batch));
    builder_.SetInsertPoint(before);
    declare_variables();
    for_each_track(Track::Use::fixed, [&](const Track& track, Value* start, Value* variable) {
      if (track.reads()) builder_.CreateStore(load(track, track.type(), start), variable);
    });
    Value* whole = builder_.CreateAnd(batching_.trips, -std::uint64_t{batching_.length});
    emit_loop(*rest, whole);
    for_each_track(Track::Use::fixed, [&](const Track& track, Value* start, Value* variable) {
      store(track, builder_.CreateLoad(track.type(), variable), start);
    });
    leave(*rest, whole);
  }

 private:
  BasicBlock* new_block(const Twine& name) {
    return BasicBlock::Create(function_.getContext(), name, &function_, &header_);
  }

  void declare_variables() {
    IRBuilder<> entry(&function_.getEntryBlock(), function_.getEntryBlock().begin());
    variables_ = map_to_vector(batching_.tracks.all, [&](const Track& track) -> Value* {
      return track.use == Track::Use::plain ? nullptr : entry.CreateAlloca(track.type());
    });
  }

  void for_each_track(Track::Use use, function_ref<void(const Track&, Value*, Value*)> visit) {
    for (const auto& [track, start, variable] :
         zip(batching_.tracks.all, batching_.starts, variables_)) {
      if (track.use != use) continue;
      builder_.SetCurrentDebugLocation(track.accesses.front()->getDebugLoc());
      visit(track, start, variable);
    }
  }

  Value* load(const Track& track, Type* type, Value* address) {
    return builder_.CreateAlignedLoad(type, address, track.alignment());
  }

  void store(const Track& track, Value* value, Value* address) {
    builder_.CreateAlignedStore(value, address, track.alignment());
  }

  /// What the last trip that was copied has for a value of the loop.
  Value* latest(Value* value) {
    Value* copy = copies_.lookup(value);
    return copy ? copy : value;
  }

  SmallVector<Value*> next_values() {
    return map_to_vector(header_.phis(), [&](const PHINode& phi) {
      return latest(phi.getIncomingValueForBlock(batching_.latch));
    });
  }

  void emit_loop(BasicBlock& rest, Value* whole) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* top = new_block("batch");
    builder_.CreateBr(top);
    builder_.SetInsertPoint(top);
    const auto start_at = [&](Value* first) -> Value* {
      PHINode* phi = builder_.CreatePHI(first->getType(), 2);
      phi->addIncoming(first, before);
      return phi;
    };
    Value* done = start_at(builder_.getInt64(0));
    const SmallVector<Value*> phis = map_to_vector(header_.phis(), [&](const PHINode& phi) {
      return start_at(phi.getIncomingValueForBlock(&rest));
    });
    emit_batch(phis, done);

    Value* next = builder_.CreateAdd(done, builder_.getInt64(batching_.length));
    cast<PHINode>(done)->addIncoming(next, builder_.GetInsertBlock());
    for (const auto& [phi, value] : zip(phis, next_values())) {
      cast<PHINode>(phi)->addIncoming(value, builder_.GetInsertBlock());
    }
    BasicBlock* after = new_block("batches.done");
    Instruction* repeat = builder_.CreateCondBr(builder_.CreateICmpEQ(next, whole), after, top);
    share_trips(*repeat, *batching_.latch->getTerminator(), batching_.length);
    builder_.SetInsertPoint(after);
  }

  void emit_batch(ArrayRef<Value*> phis, Value* done) {
    DenseMap<const Track*, Value*> rows;
    const auto row_at = [&](const Track& track, Value* start) {
      return builder_.CreateGEP(track.type(), start, done);
    };
    for_each_track(Track::Use::walk, [&](const Track& track, Value* start, Value* /*variable*/) {
      Type* type = FixedVectorType::get(track.type(), batching_.length);
      rows[&track] =
          track.reads() ? load(track, type, row_at(track, start)) : PoisonValue::get(type);
    });
    for (const unsigned trip : seq(batching_.length)) {
      for_each_track(Track::Use::walk, [&](const Track& track, Value* /*start*/, Value* variable) {
        if (!track.reads()) return;
        builder_.CreateStore(builder_.CreateExtractElement(rows[&track], trip), variable);
      });
      copy_trip(trip == 0 ? SmallVector<Value*>(phis) : next_values());
      for_each_track(Track::Use::walk, [&](const Track& track, Value* /*start*/, Value* variable) {
        if (!track.writes()) return;
        rows[&track] = builder_.CreateInsertElement(
            rows[&track], builder_.CreateLoad(track.type(), variable), trip);
      });
    }
    for_each_track(Track::Use::walk, [&](const Track& track, Value* start, Value* /*variable*/) {
      if (track.writes()) store(track, rows[&track], row_at(track, start));
    });
  }

  /// Appends the loop's blocks, without the branch at their end.
  void copy_trip(ArrayRef<Value*> phi_values) {
    const auto blocks = map_to_vector(batching_.blocks, [&](BasicBlock* block) {
      BasicBlock* copy = CloneBasicBlock(block, copies_, "", &function_);
      copies_[block] = copy;
      return copy;
    });
    for (const auto& [phi, value] : zip(header_.phis(), phi_values)) {
      cast<PHINode>(copies_[&phi])->eraseFromParent();
      copies_[&phi] = value;
    }
    remapInstructionsInBlocks(blocks, copies_);
    for (const auto& [track, variable] : zip(batching_.tracks.all, variables_)) {
      for (Instruction* access : variable ? ArrayRef(track.accesses) : ArrayRef<Instruction*>()) {
        cast<Instruction>(copies_[access])->setOperand(isa<StoreInst>(access) ? 1 : 0, variable);
      }
    }
    builder_.CreateBr(blocks.front());
    auto* latch = cast<BasicBlock>(copies_[batching_.latch]);
    latch->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(latch);
  }

  /// Goes on to the original loop, or past it.
  void leave(BasicBlock& rest, Value* whole) {
    BasicBlock* from = builder_.GetInsertBlock();
    builder_.CreateCondBr(builder_.CreateICmpEQ(whole, batching_.trips), batching_.exit, &rest);
    for (PHINode& phi : batching_.exit->phis()) {
      phi.addIncoming(latest(phi.getIncomingValueForBlock(batching_.latch)), from);
    }
    builder_.SetInsertPoint(&rest, rest.begin());
    for (const auto& [phi, value] : zip(header_.phis(), next_values())) {
      PHINode* first = builder_.CreatePHI(phi.getType(), 2);
      first->addIncoming(phi.getIncomingValueForBlock(&rest), batching_.preheader);
      first->addIncoming(value, from);
      phi.setIncomingValueForBlock(&rest, first);
    }
  }

  const Batching& batching_;
  BasicBlock& header_;
  Function& function_;
  IRBuilder<> builder_;
  SmallVector<Value*> variables_;
  ValueToValueMapTy copies_;
};

}  // namespace

void batch_trips(Kernel& kernel, const Machine& machine, Optimiser& optimiser) {
  for (const Region& region : kernel.regions) {
    const std::vector<Batching> batchings = prepare_batches(*region.widenable, machine, optimiser);
    if (batchings.empty()) continue;
    for (const Batching& batching : batchings) Copier(batching).run();
    optimiser.run(*region.widenable, "sroa,adce,simplifycfg");
    normalise_loops(*region.widenable, optimiser);
  }
}

}  // namespace weft::spmd
