#include "compiler/spmd/plan.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <bit>
#include <cmath>

#include "compiler/spmd/access.hpp"
#include "compiler/spmd/cost.hpp"
#include "compiler/spmd/guards.hpp"
#include "compiler/spmd/parameters.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr unsigned most_interleaved = 4;
/// Registers that a loop needs for each vector, besides those that live through it.
constexpr unsigned temporaries = 2;
/// More lanes than this waste too much on waiting for the slowest.
constexpr unsigned most_divergent_lanes = 32;

/// A region above this many instructions gets a second vector body only for a real gain.
constexpr unsigned cheap_to_compile = 400;
constexpr double real_gain = 1.1;

/// What LLVM's loop vectoriser is taken to gain, after its tests and remainders.
constexpr double own_loop_gain = 4;

/// A kernel written for a CPU gives each work-item a range of memory to walk through, or has only one
/// work-item. Its vectors lie along its loops, where LLVM can find them. Returns whether it did.
bool vectorise_own_loops(Function& scalar, const Shapes& shapes, Optimiser& optimiser) {
  bool walks = false;
  for (const Instruction& instruction : instructions(shapes.schedule().function())) {
    const Loop* loop = shapes.schedule().loops().getLoopFor(instruction.getParent());
    if (!loop || !isa<LoadInst, StoreInst>(instruction)) continue;
    if (classify_access(instruction, shapes).kind == Access::Kind::span) return false;
    walks = true;
  }
  if (!walks) return false;
  optimiser.run(scalar, "loop(indvars),loop-vectorize");
  return any_of(optimiser.analyses().getResult<LoopAnalysis>(scalar).getLoopsInPreorder(),
                [](const Loop* loop) { return getBooleanLoopAttribute(loop, "llvm.loop.isvectorized"); });
}

/// What tells a loop that another work-item has got somewhere.
bool may_poll(const Instruction& instruction) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    const bool counts =
        is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub}, update->getOperation());
    return !counts || PatternMatch::match(update->getValOperand(), PatternMatch::m_Zero());
  }
  return isa<LoadInst, AtomicCmpXchgInst>(instruction) &&
         (instruction.isAtomic() || instruction.isVolatile());
}

/// A lane that spins on a lock would keep the lane that holds it from ever leaving the loop.
const Instruction* find_wait(const Loop& loop) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  SetVector<const Value*> causes;
  for (const BasicBlock* block : exiting) causes.insert(condition_of(*block));

  const Instruction* poll = nullptr;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const auto* cause = dyn_cast_or_null<Instruction>(causes[i]);
    if (!cause || !loop.contains(cause)) continue;
    // A swap that retries with a fresh value waits for nobody.
    const auto* swap = dyn_cast<AtomicCmpXchgInst>(cause);
    if (swap && !loop.isLoopInvariant(swap->getCompareOperand())) return nullptr;
    if (may_poll(*cause)) poll = cause;
    causes.insert_range(cause->operand_values());
    if (const auto* phi = dyn_cast<PHINode>(cause)) {
      for (const BasicBlock* from : phi->blocks()) causes.insert(condition_of(*from));
    }
  }
  return poll;
}

class Planner {
 public:
  Planner(Kernel& kernel, const Machine& machine, const Region& region)
      : kernel_(kernel),
        machine_(machine),
        scalar_(*region.scalar), schedule_(*region.widenable),
        shapes_(schedule_, Scope::vector) {}

  Plan plan(double scalar_cost, unsigned forced_lanes, Optimiser& optimiser) {
 kernel_.reuses_tiles |= !schedule_.loops().empty();
    for (const Loop* loop : schedule_.loops().getLoopsInPreorder()) {
      if (const Instruction* wait = find_wait(*loop)) {
        remark(*wait, "one lane: this loop may wait for another work-item");
        kernel_.observes_groups = true;
        return {};
      }
    }
    const unsigned native = native_lanes();
    Plan plan{.full_lanes = forced_lanes, .masked_lanes = std::min(forced_lanes, native)};
    if (forced_lanes == 0) {
      const bool loops_are_vectors = vectorise_own_loops(scalar_, shapes_, optimiser);
      plan = cheapest(loops_are_vectors ? scalar_cost / own_loop_gain : scalar_cost, native);
    }
    if (plan.lanes() == 1) return {};
    remark_on_slow_instructions("");
    return plan;
  }

 private:
  Plan cheapest(double scalar, unsigned native) {
    if (longest_row() == 1) return {};
    const Shapes coherent(schedule_, Scope::vector, find_guards(shapes_));
    const double full = vector_cost(coherent, machine_, native, /*starts_masked=*/false);
    const double masked = vector_cost(shapes_, machine_, native, /*starts_masked=*/true);
    if (full >= scalar * native) {
      remark_on_slow_instructions("one lane: cheaper than a vector with this ");
      return {};
    }

    Plan plan{.full_lanes = native * interleaving(coherent, native),
              .masked_lanes = native,
              .fewest_masked_items = std::max(2U, static_cast<unsigned>(std::ceil(masked / scalar)))};
    const bool is_large = schedule_.function().getInstructionCount() > cheap_to_compile;
    if (plan.fewest_masked_items > native) {
      plan.masked_lanes = 0;
    } else if (plan.full_lanes == native && is_large && masked < real_gain * full) {
      plan.full_lanes = 0;
    }
    return plan;
  }

  /// The lanes in one register, for the size of element that most of the work is done in.
  [[nodiscard]] unsigned native_lanes() const {
    double balance = 0;
    for (const Instruction& instruction : instructions(schedule_.function())) {
      if (shapes_.of(&instruction).is_strided()) continue;
      if (isa<CastInst, GetElementPtrInst>(instruction)) continue;
      const unsigned bits = instruction.getType()->getScalarSizeInBits();
      if (bits >= 8)
        balance += weight_of(*instruction.getParent(), schedule_) * (bits > 32 ? 1 : -1);
    }
    const unsigned lanes = machine_.vector_bytes / (balance > 0 ? 8 : 4);
    return std::min(lanes, std::max<unsigned>(2, PowerOf2Ceil(longest_row())));
  }

  [[nodiscard]] unsigned longest_row() const {
    const auto& required = kernel_.info.required_group_shape;
    return required && kernel_.observes_groups ? (*required)[0] : std::numeric_limits<int>::max();
  }

  /// A power of two that the rows of work-items are probably a multiple of.
  [[nodiscard]] unsigned likely_row_factor(unsigned native) const {
    if (!kernel_.observes_groups) return 64;
    if (kernel_.info.required_group_shape)
      return std::min(64U, 1U << std::countr_zero(longest_row()));
    // The rows of a tile tend to be one cache line long.
    return kernel_.has_rows ? native * 64 / machine_.vector_bytes : 32;
  }

  /// How many registers of lanes to run at once. The core overlaps straight code by itself, but
  /// each trip of a loop waits for the one before.
  [[nodiscard]] unsigned interleaving(const Shapes& shapes, unsigned native) const {
    unsigned pressure = 0;
    unsigned most_lanes = likely_row_factor(native);
    for (const Loop* loop : schedule_.loops().getLoopsInPreorder()) {
      if (!loop->isInnermost()) continue;
      if (any_of(loop->blocks(),
                 [&](const BasicBlock* block) { return is_slow(*block, shapes); })) {
        return 1;
      }
      if (shapes.divergence().diverges(*loop))
        most_lanes = std::min(most_lanes, most_divergent_lanes);
      pressure = std::max(pressure, registers_through(*loop, shapes, native));
    }
    unsigned count = 1;
    while (pressure > 0 && count < most_interleaved && 2 * count * native <= most_lanes &&
           2 * count * (pressure + temporaries) <= machine_.registers) {
      count *= 2;
    }
    return count;
  }

  [[nodiscard]] unsigned registers_through(const Loop& loop, const Shapes& shapes,
                                           unsigned lanes) const {
    SetVector<const Value*> live;
    for (const PHINode& phi : loop.getHeader()->phis()) live.insert(&phi);
    for (const BasicBlock* block : loop.blocks()) {
      for (const Instruction& instruction : *block) {
        for (const Value* operand : instruction.operands()) {
          if (loop.isLoopInvariant(operand)) live.insert(operand);
        }
      }
    }
    unsigned registers = 0;
    for (const Value* value : live) {
      if (!shapes.of(value).is_strided())
        registers += registers_for(value->getType(), lanes, machine_);
    }
    return registers;
  }

  static bool is_slow(const BasicBlock& block, const Shapes& shapes) {
    return any_of(block, [&](const Instruction& each) { return !slowness(each, shapes).empty(); });
  }

  /// Why an instruction costs about as much in a vector as it does in all lanes apart, if it does.
  static std::string slowness(const Instruction& instruction, const Shapes& shapes) {
    if (shapes.of(&instruction).is_strided()) return "";
    if (is_serial(instruction, shapes)) {
      const auto* call = dyn_cast<CallInst>(&instruction);
      if (!call)
        return instruction.isAtomic()
                   ? "atomic, lane by lane"
                   : fmt::format("{}, lane by lane", instruction.getOpcodeName());
      const Function* callee = call->getCalledFunction();
      return fmt::format("call of {}, lane by lane", callee ? callee->getName().str() : "printf");
    }
    if (!isa<LoadInst, StoreInst>(instruction) ||
        classify_access(instruction, shapes).kind != Access::Kind::scattered) {
      return "";
    }
    return isa<LoadInst>(instruction) ? "gather" : "scatter";
  }

  void remark_on_slow_instructions(const std::string& prefix) {
    for (const Instruction& instruction : instructions(schedule_.function())) {
      if (const std::string why = slowness(instruction, shapes_); !why.empty()) {
        remark(instruction, prefix + why);
        kernel_.reuses_tiles = true;
      } else if (isa<LoadInst, StoreInst>(instruction) && prefix.empty() &&
                 classify_access(instruction, shapes_).is_guess) {
        remark(instruction, fmt::format("{} where a test finds the addresses out of step",
                                        isa<LoadInst>(instruction) ? "gather" : "scatter"));
      }
    }
  }

  void remark(const Instruction& instruction, std::string text) {
    kernel_.remarks.push_back({instruction.getDebugLoc(), std::move(text)});
  }

  Kernel& kernel_;
  const Machine& machine_;
  Function& scalar_;
  Schedule schedule_;
  Shapes shapes_;
};

}  // namespace

void plan_regions(Kernel& kernel, const Machine& machine, unsigned forced_lanes, Optimiser& optimiser) {
  for (Region& region : kernel.regions) {
    normalise_loops(*region.scalar, optimiser);
    const double scalar = scalar_cost(Shapes(Schedule(*region.scalar), Scope::vector), machine);
    region.plan = Planner(kernel, machine, region).plan(scalar, forced_lanes, optimiser);
  }
}

}  // namespace weft::spmd
