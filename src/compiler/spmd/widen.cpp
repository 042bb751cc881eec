#include "compiler/spmd/widen.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <set>

#include "compiler/ir/building.hpp"
#include "compiler/spmd/guards.hpp"
#include "compiler/spmd/widen_instruction.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// Steps of the schedule where lanes may be waiting for their turn.
using Pending = std::set<unsigned>;

/// Emits one vector body, step by step. Control always goes on to the earliest pending step, so no
/// lane is passed over. Masks and phis are variables, which edges write and blocks read.
class Lineariser {
 public:
  Lineariser(const Shapes& shapes, const Machine& machine, unsigned lanes, Function& wide)
      : shapes_(shapes),
        schedule_(shapes.schedule()),
        divergence_(shapes.divergence()),
        wide_(wide),
        builder_(wide.getContext(), lanes),
        values_(shapes, builder_),
        widening_{machine, shapes, builder_, values_},
        steps_(schedule_.steps().size()) {}

  /// `live_lanes` is their number, or null for all.
  void run(Value* live_lanes) {
    builder_.SetInsertPoint(BasicBlock::Create(wide_.getContext(), "entry", &wide_));
    for (auto [scalar, base] : zip(schedule_.function().args(), wide_.args())) {
      values_.define(&scalar, &base);
    }
    declare_variables();
    steps_[0].mask = live_lanes ? first_lanes(live_lanes) : builder_.every_lane();
    go_on({0});

    for (const auto& [index, step] : enumerate(schedule_.steps())) {
      if (!steps_[index].start) continue;
      steps_[index].start->insertInto(&wide_);
      builder_.SetInsertPoint(steps_[index].start);
      if (step.block) {
        emit_block(*step.block, index);
      } else if (step.loop) {
        close_loop(*step.loop, steps_[index].pending);
      } else {
        builder_.CreateRet(builder_.getTrue());
      }
    }
    DominatorTree dominators(wide_);
    PromoteMemToReg(variables_, dominators);
  }

 private:
  struct StepState {
    BasicBlock* start = nullptr;
    Pending pending;
    Value* mask = nullptr;
    /// Gathers the lanes that arrive. Null if they are the parent's.
    AllocaInst* arrivals = nullptr;
    /// What must be cleared each time that lanes set out from here.
    SmallVector<std::pair<AllocaInst*, Constant*>, 2> resets;
  };

  Value* first_lanes(Value* count) {
    Value* numbers = builder_.sequence(builder_.getInt32(0), 1);
    return builder_.CreateICmpSLT(numbers, builder_.splat(count));
  }

  StepState& state_of(const BasicBlock& block) { return steps_[schedule_.step_of(block)]; }

  [[nodiscard]] bool heads_divergent_loop(const BasicBlock& block) const {
    return schedule_.loops().isLoopHeader(&block) &&
           divergence_.diverges(*schedule_.loops().getLoopFor(&block));
  }

  void declare_variables() {
    const auto declare = [&](Type* type) {
      return variables_.emplace_back(builder_.CreateAlloca(type));
    };
    for (BasicBlock* block : schedule_.blocks()) {
      const unsigned index = schedule_.step_of(*block);
      auto& resets = state_of(schedule_.parent_of(*block)).resets;
      if (divergence_.narrows(*block) || heads_divergent_loop(*block)) {
        steps_[index].arrivals = declare(builder_.no_lane()->getType());
        resets.emplace_back(steps_[index].arrivals, builder_.no_lane());
      }
      for (const PHINode& phi : block->phis()) {
        Type* type = shapes_.of(&phi).is_strided() ? phi.getType() : builder_.widen(phi.getType());
        phi_variables_[&phi] = declare(type);
        resets.emplace_back(phi_variables_[&phi], PoisonValue::get(type));
      }
    }
  }

  Value* read(AllocaInst* variable, const Twine& name = "") {
    return builder_.CreateLoad(variable->getAllocatedType(), variable, name);
  }

  /// The block to branch to so that all of `pending` gets its turn.
  BasicBlock* next_for(const Pending& pending) {
    const unsigned index = *pending.begin();
    StepState& next = steps_[index];
    next.pending.insert(std::next(pending.begin()), pending.end());
    if (!next.start) {
      const BasicBlock* block = schedule_.steps()[index].block;
      next.start = BasicBlock::Create(wide_.getContext(), block ? block->getName() : "next");
    }
    return next.start;
  }

  void go_on(const Pending& pending) { builder_.CreateBr(next_for(pending)); }

  /// Where lanes wait after an edge from inside `loop`. They sit out the rest of a divergent one.
  /// So after a `break` or a back edge they wait at the step that closes it, and when no lane wants
  /// another trip, those that broke out go on to the exits.
  [[nodiscard]] unsigned waiting_step(const Loop* loop, const BasicBlock& to) const {
    for (; loop; loop = loop->getParentLoop()) {
      const bool stays = loop->contains(&to);
      if (stays && &to != loop->getHeader()) break;
      if (divergence_.diverges(*loop)) return schedule_.close_of(*loop);
      if (stays) break;
    }
    return schedule_.step_of(to);
  }

  void emit_block(BasicBlock& block, unsigned index) {
    StepState& state = steps_[index];
    if (state.arrivals) {
      state.mask = read(state.arrivals, "mask");
      if (heads_divergent_loop(block)) {
        builder_.CreateStore(builder_.no_lane(), state.arrivals);
      } else if (!state.pending.empty()) {
        BasicBlock* live = builder_.new_block(block.getName() + ".live");
        builder_.CreateCondBr(builder_.any(state.mask), live, next_for(state.pending));
        builder_.SetInsertPoint(live);
      }
    } else if (index > 0) {
      state.mask = state_of(schedule_.parent_of(block)).mask;
    }
    for (const auto& [variable, value] : state.resets) builder_.CreateStore(value, variable);

    for (Instruction& instruction : block) {
      if (const auto* phi = dyn_cast<PHINode>(&instruction)) {
        values_.define(phi, read(phi_variables_[phi], phi->getName()));
      } else if (!instruction.isTerminator()) {
        widen_instruction(widening_, instruction, state.mask);
      }
    }

    if (isa<ReturnInst>(block.getTerminator())) {
      Pending pending = state.pending;
      pending.insert(schedule_.end());
      go_on(pending);
    } else if (divergence_.diverges(block)) {
      take_all_edges(block);
    } else {
      take_one_edge(block);
    }
  }

  void take_all_edges(BasicBlock& block) {
    const StepState& state = state_of(block);
    Pending pending = state.pending;
    const auto take = [&](BasicBlock* to, Value* lanes) {
      hand_over(block, *to, builder_.narrow(state.mask, lanes));
      pending.insert(waiting_step(schedule_.loops().getLoopFor(&block), *to));
    };
    Value* condition = values_.wide(condition_of(block));
    if (auto* choice = dyn_cast<SwitchInst>(block.getTerminator())) {
      Value* matched = builder_.no_lane();
      for (const auto& option : choice->cases()) {
        Value* matches = builder_.CreateICmpEQ(condition, builder_.splat(option.getCaseValue()));
        take(option.getCaseSuccessor(), matches);
        matched = builder_.CreateOr(matches, matched);
      }
      take(choice->getDefaultDest(), builder_.CreateNot(matched));
    } else {
      take(block.getTerminator()->getSuccessor(0), condition);
      take(block.getTerminator()->getSuccessor(1), builder_.CreateNot(condition));
    }
    go_on(pending);
  }

  void take_one_edge(BasicBlock& block) {
    const StepState& state = state_of(block);
    Instruction* branch = block.getTerminator()->clone();
    branch->setMetadata(LLVMContext::MD_loop, nullptr);
    if (Value* condition = condition_of(block)) {
      branch->setOperand(0, shapes_.of(condition).is_uniform() ? values_.base(condition)
                                                               : agree_or_give_up(condition));
    }
    builder_.Insert(branch);

    for (const unsigned i : seq(branch->getNumSuccessors())) {
      BasicBlock& to = *branch->getSuccessor(i);
      builder_.SetInsertPoint(builder_.new_block("to." + to.getName()));
      branch->setSuccessor(i, builder_.GetInsertBlock());
      hand_over(block, to, state.mask);
      const unsigned step = waiting_step(schedule_.loops().getLoopFor(&block), to);
      if (step <= schedule_.step_of(block)) {
        builder_.CreateBr(steps_[step].start);  // What is pending lies beyond the loop.
      } else {
        Pending pending = state.pending;
        pending.insert(step);
        go_on(pending);
      }
    }
  }

  /// Whether it is `id < n` or the like, which the first lane and the last decide for all.
  [[nodiscard]] bool is_bound(const ICmpInst& comparison) const {
    return comparison.isRelational() && shapes_.of(comparison.getOperand(0)) == Shape::strided(1) &&
           shapes_.of(comparison.getOperand(1)).is_uniform() &&
           comparison.getOperand(0)->getType()->getScalarSizeInBits() >= 32;
  }

  Value* agree_or_give_up(Value* condition) {
    const auto* comparison = dyn_cast<ICmpInst>(condition);
    if (comparison && is_bound(*comparison)) return agree_on_bound(*comparison);
    Value* votes = builder_.CreateFreeze(values_.wide(condition));
    return agree(builder_.all(votes), [&] { return builder_.any(votes); });
  }

  Value* agree_on_bound(const ICmpInst& comparison) {
    Value* first = builder_.CreateFreeze(values_.base(comparison.getOperand(0)));
    Value* last =
        builder_.CreateAdd(first, ConstantInt::get(first->getType(), builder_.lanes() - 1));
    Value* limit = builder_.CreateFreeze(values_.base(comparison.getOperand(1)));
    const auto less = comparison.isSigned() ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
    const auto predicate = comparison.getPredicate();
    const bool is_upper = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
    const auto is_below = [&](Value* id) {
      return builder_.CreateICmp(is_upper ? predicate : comparison.getInversePredicate(), id,
                                 limit);
    };
    Value* wraps = builder_.CreateICmp(less, last, first);
    Value* verdict = agree(builder_.CreateAnd(is_below(last), builder_.CreateNot(wraps)),
                           [&] { return builder_.CreateOr(is_below(first), wraps); });
    return is_upper ? verdict : builder_.CreateNot(verdict);
  }

  /// Gives up unless all lanes agree or none does.
  Value* agree(Value* all, function_ref<Value*()> any) {
    BasicBlock* give_up = builder_.new_block("disagree");
    BasicBlock* agreed = builder_.new_block("agree");
    BasicBlock* not_all = builder_.new_block("not.all");
    builder_.CreateCondBr(all, agreed, not_all);
    BasicBlock* from = builder_.GetInsertBlock();
    builder_.SetInsertPoint(not_all);
    builder_.CreateCondBr(any(), give_up, agreed,
                          MDBuilder(wide_.getContext()).createUnlikelyBranchWeights());
    ReturnInst::Create(wide_.getContext(), builder_.getFalse(), give_up);

    builder_.SetInsertPoint(agreed);
    PHINode* verdict = builder_.CreatePHI(builder_.getInt1Ty(), 2);
    verdict->addIncoming(builder_.getTrue(), from);
    verdict->addIncoming(builder_.getFalse(), not_all);
    return verdict;
  }

  /// Tells `to` of the lanes that come from `from`, and of their values for its phis.
  void hand_over(const BasicBlock& from, BasicBlock& to, Value* lanes) {
    if (AllocaInst* arrivals = state_of(to).arrivals) {
      builder_.CreateStore(builder_.CreateOr(lanes, read(arrivals)), arrivals);
    }
    for (const PHINode& phi : to.phis()) {
      AllocaInst* variable = phi_variables_[&phi];
      Value* incoming = phi.getIncomingValueForBlock(&from);
      Value* value =
          shapes_.of(&phi).is_strided() ? values_.base(incoming) : values_.wide(incoming);
      if (divergence_.joins(to)) value = builder_.blend(lanes, value, read(variable));
      builder_.CreateStore(value, variable);
    }
  }

  void close_loop(const Loop& loop, Pending pending) {
    SmallVector<BasicBlock*> exits;
    loop.getUniqueExitBlocks(exits);
    for (const BasicBlock* exit : exits) pending.insert(waiting_step(loop.getParentLoop(), *exit));
    const StepState& header = state_of(*loop.getHeader());
    builder_.CreateCondBr(builder_.any(read(header.arrivals)), header.start, next_for(pending));
  }

  const Shapes& shapes_;
  const Schedule& schedule_;
  const Divergence& divergence_;
  Function& wide_;
  WideBuilder builder_;
  WideValues values_;
  Widening widening_;
  std::vector<StepState> steps_;
  DenseMap<const PHINode*, AllocaInst*> phi_variables_;
  SmallVector<AllocaInst*> variables_;
};

}  // namespace

void widen_regions(Kernel& kernel, const Machine& machine) {
  for (Region& region : kernel.regions) {
    Function& scalar = *region.widenable;
    Type* flag = Type::getInt1Ty(scalar.getContext());
    const StringRef name = region.scalar->getName();
    const Schedule schedule(scalar);
    const Shapes shapes(schedule, Scope::vector);

    if (const unsigned lanes = region.plan.masked_lanes) {
      region.masked =
          ir::create_like(scalar, name + ".masked", flag, Type::getInt32Ty(scalar.getContext()));
      Argument* live_lanes = region.masked->getArg(scalar.arg_size());
      live_lanes->setName("live_lanes");
      Lineariser(shapes, machine, lanes, *region.masked).run(live_lanes);
      kernel.assumptions.add(shapes.assumptions());
    }
    if (const unsigned lanes = region.plan.full_lanes) {
      const Shapes coherent(schedule, Scope::vector, find_guards(shapes));
      region.full = ir::create_like(scalar, name + ".full", flag);
      Lineariser(coherent, machine, lanes, *region.full).run(nullptr);
      kernel.assumptions.add(coherent.assumptions());
    }
  }
  for (Region& region : kernel.regions) std::exchange(region.widenable, nullptr)->eraseFromParent();
}

}  // namespace weft::spmd
