#include "compiler/spmd/collectives.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/spmd/cuts.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/services.hpp"
#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

using namespace llvm;
using image::CpuExchange;
using image::Meeting;
using Query = ir::Intrinsic;

namespace {

Meeting meeting_of(const CallInst& call) {
  switch (*ir::intrinsic_called(call)) {
    case Query::barrier:
      return Meeting::barrier;
    case Query::barrier_count:
      return Meeting::barrier_count;
    case Query::grid_barrier:
      return Meeting::grid_barrier;
    case Query::warp_barrier:
      return Meeting::warp_barrier;
    case Query::warp_shuffle:
      return Meeting::warp_shuffle;
    case Query::warp_ballot:
      return Meeting::warp_ballot;
    case Query::warp_match:
      return Meeting::warp_match;
    case Query::warp_active:
      return Meeting::warp_active;
    default:
      return Meeting::yield;
  }
}

bool has_mask(Meeting meeting) {
  return meeting >= Meeting::warp_barrier && meeting <= Meeting::warp_match;
}

/// One work-item's words of the exchange.
class Slots {
 public:
  Slots(IRBuilderBase& builder, ArrayRef<Value*> arguments)
      : builder_(builder), arguments_(arguments) {
    for (const unsigned dimension : {2, 1, 0}) {
      Value* id = arguments[parameter::of(Query::local_id, dimension)];
      Value* size = arguments[parameter::of(Query::local_size, dimension)];
      item_ = item_ ? builder.CreateAdd(builder.CreateMul(item_, size), id) : id;
    }
  }

  void write(std::size_t array, Value* word) { builder_.CreateStore(word, address(array, item_)); }

  void write_site(std::uint32_t site) {
    write(offsetof(CpuExchange, site), builder_.getInt32(site));
  }

  void write_operands(const CallInst& call, Meeting meeting) {
    const std::array arrays{offsetof(CpuExchange, value), offsetof(CpuExchange, lane)};
    for (auto [array, operand] : zip(arrays, drop_begin(call.args(), has_mask(meeting) ? 1 : 0))) {
      write(array, operand);
    }
  }

  /// A result that `is_uniform` is read from the first work-item, which must not have run ahead.
  Value* read_result(const CallInst& call, Meeting meeting, bool is_uniform) {
    LoadInst* result = builder_.CreateLoad(
        builder_.getInt32Ty(),
        address(offsetof(CpuExchange, result), is_uniform ? builder_.getInt64(0) : item_));
    if (is_uniform) Shapes::annotate(*result, Shape::uniform());
    const bool names_lanes = meeting == Meeting::warp_ballot || meeting == Meeting::warp_match;
    return names_lanes ? builder_.CreateAnd(result, call.getArgOperand(0)) : result;
  }

  void suspend() {
    call_service(builder_, arguments_[parameter::launch], service::suspend, builder_.getVoidTy(),
                 {arguments_[parameter::exchange]});
  }

 private:
  Value* address(std::size_t array, Value* index) {
    Value* words =
        builder_.CreateInBoundsPtrAdd(arguments_[parameter::exchange], builder_.getInt64(array));
    return builder_.CreateInBoundsGEP(builder_.getInt32Ty(), words, index);
  }

  IRBuilderBase& builder_;
  ArrayRef<Value*> arguments_;
  Value* item_ = nullptr;
};

/// In the order of the schedule, which numbers their sites.
SmallVector<CallInst*> collectives_in(Function& item) {
  SmallVector<CallInst*> calls;
  if (!ir::may_suspend(item)) return calls;
  const Schedule schedule(item);
  for (BasicBlock* block : schedule.blocks()) {
    for (Instruction& instruction : *block) {
      if (ir::suspends(instruction)) calls.push_back(cast<CallInst>(&instruction));
    }
  }
  return calls;
}

}  // namespace

void lower_to_cuts(Function& item) {
  const SmallVector<Value*, 48> arguments(make_pointer_range(item.args()));
  for (const auto [place, call] : enumerate(collectives_in(item))) {
    const Meeting meeting = meeting_of(*call);
    if (meeting == Meeting::barrier) continue;
    IRBuilder<> builder(call);
    const std::uint32_t site = site_of(place, meeting);
    if (call->use_empty()) {
      emit_cut(builder, meeting == Meeting::grid_barrier ? site : 0);
    } else {
      Slots slots(builder, arguments);
      slots.write_site(site);
      slots.write_operands(*call, meeting);
      emit_cut(builder, site);
      call->replaceAllUsesWith(
          Slots(builder, arguments).read_result(*call, meeting, meeting == Meeting::barrier_count));
    }
    call->eraseFromParent();
  }
}

void lower_to_suspensions(Function& item) {
  const SmallVector<Value*, 48> arguments(make_pointer_range(item.args()));
  for (const auto [place, call] : enumerate(collectives_in(item))) {
    const Meeting meeting = meeting_of(*call);
    IRBuilder<> builder(call);
    Slots slots(builder, arguments);
    slots.write_site(site_of(place, meeting));
    if (has_mask(meeting)) slots.write(offsetof(CpuExchange, mask), call->getArgOperand(0));
    slots.write_operands(*call, meeting);
    slots.suspend();
    if (!call->use_empty()) call->replaceAllUsesWith(slots.read_result(*call, meeting, false));
    call->eraseFromParent();
  }
}

void finish_fibre(IRBuilderBase& builder, ArrayRef<Value*> arguments) {
  Slots slots(builder, arguments);
  slots.write_site(site_of(0, Meeting::finished));
  slots.suspend();
  builder.CreateUnreachable();
}

}  // namespace weft::spmd
