#include "compiler/spmd/split_at_barriers.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/building.hpp"
#include "compiler/spmd/crossing_values.hpp"
#include "compiler/spmd/cuts.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/weights.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// Code that several regions lead to is copied into each, up to this many instructions.
constexpr std::size_t most_shared_instructions = 60;

/// The resume point of a work-item that has returned. No barrier leads back to region 0.
constexpr unsigned returned = 0;

/// The blocks that start regions. Each has one predecessor and no phis.
using Starts = SetVector<BasicBlock*>;

/// The sites of those that follow a meeting.
using Meetings = DenseMap<const BasicBlock*, std::uint32_t>;

bool observes_groups(const Kernel& kernel) {
  const Function& item = *kernel.function;
  const auto places_item = [&](unsigned dimension) {
    return !item.getArg(parameter::of(ir::Intrinsic::local_id, dimension))->use_empty() ||
           !item.getArg(parameter::of(ir::Intrinsic::group_id, dimension))->use_empty();
  };
  const auto is_local = [](const Argument& argument) {
    return argument.getType() == PointerType::get(argument.getContext(), ir::local_space);
  };
  const auto waits = [](const Instruction& each) {
    return ir::suspends(each) && cut_site(each) != 0;
  };
  return kernel.checks || any_of(seq(3U), places_item) || any_of(item.args(), is_local) ||
         any_of(instructions(item), waits);
}

Starts replace_barriers_with_edges(Function& function, Meetings& meetings) {
  Starts starts;
  // The entry block stays outside all regions, to hold the variables of carried values.
  BasicBlock& entry = function.getEntryBlock();
  starts.insert(entry.splitBasicBlock(entry.begin(), "start"));
  SmallVector<Instruction*> barriers;
  for (Instruction& instruction : instructions(function)) {
    if (ir::intrinsic_called(instruction) == ir::Intrinsic::barrier)
      barriers.push_back(&instruction);
  }
  for (Instruction* barrier : barriers) {
    starts.insert(barrier->getParent()->splitBasicBlock(barrier, "resume"));
    meetings[starts.back()] = cut_site(*barrier).value_or(0);
    barrier->eraseFromParent();
  }
  return starts;
}

SetVector<BasicBlock*> blocks_of_region(BasicBlock& start, const Starts& starts) {
  SetVector<BasicBlock*> blocks;
  blocks.insert(&start);
  for (std::size_t i = 0; i < blocks.size(); ++i) {
    for (BasicBlock* next : successors(blocks[i])) {
      if (!starts.contains(next)) blocks.insert(next);
    }
  }
  return blocks;
}

/// After a barrier that may be skipped, two regions flow into the same code, and a series of such
/// barriers would copy it quadratically. One more cut is harmless where the whole group passes.
void cut_before_shared_code(Function& function, Starts& starts) {
  const Schedule schedule(function);
  const Shapes in_group(schedule, Scope::group);
  DenseMap<const BasicBlock*, const BasicBlock*> region_of;
  SmallVector<BasicBlock*> shared;
  for (BasicBlock* block : schedule.blocks()) {
    BlockSet arriving;
    for (const BasicBlock* from : predecessors(block)) {
      if (const BasicBlock* region = region_of.lookup(from)) arriving.insert(region);
    }
    region_of[block] = arriving.size() == 1 && !starts.contains(block) ? *arriving.begin() : block;
    if (arriving.size() < 2 || !in_group.divergence().has_every_lane(*block)) continue;
    std::size_t size = 0;
    for (const BasicBlock* each : blocks_of_region(*block, starts)) size += each->size();
    if (size > most_shared_instructions) shared.push_back(block);
  }
  for (BasicBlock* block : shared) {
    starts.insert(block->splitBasicBlock(block->getFirstInsertionPt(), "shared"));
  }
}

/// Scopes from inlined `restrict` parameters hold for one call, and a region may span two.
void drop_alias_scopes(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    instruction.setMetadata(LLVMContext::MD_alias_scope, nullptr);
    instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (isa<NoAliasScopeDeclInst>(instruction)) instruction.eraseFromParent();
  }
}

/// With the barriers gone, separate memory can be called so, unless a pointer to it is saved and
/// comes back by another name.
void mark_separate_memory(const Kernel& kernel) {
  for (Argument& argument : kernel.function->args()) {
    const unsigned index = argument.getArgNo();
    bool is_separate =
        index == parameter::frame || index == parameter::carried || index == parameter::exchange;
    if (index >= parameter::first_argument && argument.getType()->isPointerTy()) {
      const unsigned own = index - parameter::first_argument;
      is_separate = argument.getType()->getPointerAddressSpace() == ir::local_space ||
                    argument.hasAttribute(Attribute::ReadOnly) ||
                    kernel.info.arguments[own].is_restrict;
    }
    if (is_separate && !PointerMayBeCaptured(&argument, /*ReturnCaptures=*/true)) {
      argument.addAttr(Attribute::NoAlias);
    }
  }
}

/// Copies the regions out of a function that no SSA value crosses a cut of.
class Extractor {
 public:
  Extractor(Kernel& kernel, const Starts& starts, const Schedule& schedule,
            std::vector<CarriedValue> carried)
      : kernel_(kernel),
        item_(*kernel.function),
        starts_(starts),
        schedule_(schedule),
        carried_(std::move(carried)),
        builder_(item_.getContext()) {
    SmallVector<Type*> fields(starts.size(), builder_.getInt1Ty());
    for (const CarriedValue& value : carried_) fields.push_back(value.definition->getType());
    kernel.carried = StructType::get(item_.getContext(), fields);
    if (!kernel.stays_together) {
      resume_point_ = builder_.getInt64(
          reserve_slot(kernel.frame, builder_.getInt32Ty(), item_.getDataLayout()));
    }
  }

  Region extract(unsigned number) {
    const SetVector<BasicBlock*> blocks = blocks_of_region(*starts_[number], starts_);
    Region region = declare(number, blocks);
    Function& function = *region.scalar;

    ValueToValueMapTy copies;
    for (auto [from, to] : zip(item_.args(), function.args())) copies[&from] = &to;
    BasicBlock* entry = BasicBlock::Create(item_.getContext(), "entry", &function);
    builder_.SetInsertPoint(entry);
    for (auto [field, input] : zip(region.inputs, drop_begin(function.args(), item_.arg_size()))) {
      Value* variable = builder_.CreateAlloca(input.getType());
      builder_.CreateStore(&input, variable);
      copies[carried_in(field).variable] = variable;
    }

    SmallVector<BasicBlock*> cloned;
    for (const BasicBlock* block : blocks) {
      cloned.push_back(CloneBasicBlock(block, copies, "", &function));
      copies[block] = cloned.back();
    }
    for (auto [block, copy] : zip(blocks, cloned)) {
      for (PHINode& phi : copy->phis()) {
        phi.removeIncomingValueIf(
            [&](unsigned i) { return !blocks.contains(phi.getIncomingBlock(i)); });
      }
      if (isa<ReturnInst>(block->getTerminator())) {
        region.may_return = true;
        builder_.SetInsertPoint(copy->getTerminator());
        set_resume_point(returned);
      } else if (BasicBlock* next = block->getSingleSuccessor(); starts_.contains(next)) {
        copy->getTerminator()->eraseFromParent();
        builder_.SetInsertPoint(copy);
        stop_before(*next, region, blocks);
      }
    }
    remapInstructionsInBlocks(cloned, copies);

    builder_.SetInsertPoint(entry);
    builder_.SetCurrentDebugLocation({});
    enter(number, *cloned.front());
    return region;
  }

 private:
  [[nodiscard]] const CarriedValue& carried_in(unsigned field) const {
    return carried_[field - starts_.size()];
  }

  Region declare(unsigned number, const SetVector<BasicBlock*>& blocks) {
    Region region;
    SmallVector<Type*> types;
    for (const auto [index, value] : enumerate(carried_)) {
      const auto is_here = [&](User* user) {
        return blocks.contains(cast<Instruction>(user)->getParent());
      };
      if (none_of(value.variable->users(), is_here)) continue;
      region.inputs.push_back(starts_.size() + index);
      types.push_back(value.definition->getType());
    }
    region.scalar = ir::create_like(item_, kernel_.info.name + "." + Twine(number),
                                    builder_.getVoidTy(), types);
    return region;
  }

  void enter(unsigned number, BasicBlock& start) {
    if (!resume_point_ || number == 0) {
      builder_.CreateBr(&start);
      return;
    }
    Value* point = load_from_frame(builder_, builder_.getInt32Ty(), resume_point_,
                                   Shape::uniform().as_guess());
    BasicBlock* elsewhere = BasicBlock::Create(item_.getContext(), "elsewhere", start.getParent());
    builder_.CreateCondBr(builder_.CreateICmpEQ(point, builder_.getInt32(number)), &start,
                          elsewhere);
    ReturnInst::Create(item_.getContext(), elsewhere);
  }

  /// Those who leave a loop must not write its values, since the rest are in a later trip by then.
  [[nodiscard]] bool is_visible_in(const BasicBlock& block, const Instruction& definition) const {
    const Loop* loop = schedule_.loops().getLoopFor(definition.getParent());
    return (!loop || loop->contains(&block)) &&
           schedule_.dominators().properlyDominates(definition.getParent(), &block);
  }

  void stop_before(BasicBlock& next, Region& region, const SetVector<BasicBlock*>& blocks) {
    const auto publish = [&](unsigned field, Value* value) {
      region.outputs.insert(field);
      Value* record = region.scalar->getArg(parameter::carried);
      builder_.CreateStore(value, builder_.CreateStructGEP(kernel_.carried, record, field));
    };
    for (const unsigned field : region.inputs) {
      const auto [definition, variable] = carried_in(field);
      if (blocks.contains(definition->getParent()) && is_visible_in(next, *definition)) {
        publish(field, builder_.CreateLoad(definition->getType(), variable));
      }
    }
    const unsigned successor = find(starts_, &next) - starts_.begin();
    region.successors.push_back(successor);
    publish(successor, builder_.getTrue());
    if (&next != blocks.front()) set_resume_point(successor);
    builder_.CreateRetVoid();
  }

  void set_resume_point(unsigned number) {
    if (resume_point_) store_in_frame(builder_, builder_.getInt32(number), resume_point_);
  }

  Kernel& kernel_;
  Function& item_;
  const Starts& starts_;
  const Schedule& schedule_;
  std::vector<CarriedValue> carried_;
  IRBuilder<> builder_;
  Value* resume_point_ = nullptr;
};

}  // namespace

void split_at_barriers(Kernel& kernel, Optimiser& optimiser) {
  Function& item = *kernel.function;
  normalise_loops(item, optimiser);
  kernel.observes_groups = observes_groups(kernel);
  mark_rare_exits(item, optimiser);
  Meetings meetings;
  Starts unordered = replace_barriers_with_edges(item, meetings);
  if (unordered.size() > 1) {
    cut_before_shared_code(item, unordered);
    drop_alias_scopes(item);
  }

  const Schedule schedule(item);
  Starts starts;
  for (BasicBlock* block : schedule.blocks()) {
    if (unordered.contains(block)) starts.insert(block);
  }
  std::vector<CarriedValue> carried;
  if (starts.size() > 1) {
    const Shapes in_group(schedule, Scope::group);
    kernel.stays_together = all_of(starts, [&](const BasicBlock* start) {
      return in_group.divergence().has_every_lane(*start);
    });
    carried = save_crossing_values(kernel, in_group, starts.getArrayRef().drop_front());
  }
  mark_separate_memory(kernel);

  Extractor extractor(kernel, starts, schedule, std::move(carried));
  for (unsigned number = 0; number < starts.size(); ++number) {
    kernel.regions.push_back(extractor.extract(number));
    kernel.regions.back().meeting = meetings.lookup(starts[number]);
    optimiser.run(*kernel.regions.back().scalar,
                  "mem2reg,early-cse<memssa>,simplifycfg,loop-mssa(licm),instsimplify,adce");
  }
}

}  // namespace weft::spmd
