#include "compiler/spmd/plan.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

#include <bit>
#include <cmath>

#include "compiler/spmd/access.hpp"
#include "compiler/spmd/busy_items.hpp"
#include "compiler/spmd/cost.hpp"
#include "compiler/spmd/guards.hpp"
#include "compiler/spmd/idle_trips.hpp"
#include "compiler/spmd/waits.hpp"
#include "compiler/spmd/weights.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr unsigned most_interleaved = 4;
/// Registers that a loop needs for each vector, besides those that live through it.
constexpr unsigned temporaries = 2;
/// A core overlaps the end of one vector with the start of the next by about so many cycles.
constexpr unsigned overlapped_cycles = 50;
/// Straight code is given room for so many values of each vector. It spills at little cost.
constexpr unsigned straight_registers = 8;
/// More lanes than this waste too much on waiting for the slowest.
constexpr unsigned most_divergent_lanes = 32;

/// A region above this many instructions gets a second vector body only for a real gain.
constexpr unsigned cheap_to_compile = 400;
constexpr double real_gain = 1.1;

/// LLVM's loop vectoriser is taken to gain the width of a register over so many bytes.
constexpr double own_loop_bytes = 5;
/// Such loops are so many times as long as most, so what lies outside them counts for less.
constexpr double own_loop_length = 4;

/// Where a guard ends the row early, the last vector is partly empty, and often the only one.
constexpr double short_row_waste = 1.4;

/// What is known of the rows of work-items that a region runs.
struct Rows {
  unsigned longest;
  bool may_end_early;
};

/// Planning optimises the scalar body, which may erase the values that BusyItems points to. So it
/// is asked only here.
Rows rows_of(const Kernel& kernel, const Region& region) {
  const BusyItems busy(region);
  Rows rows{.longest = 1U << 31, .may_end_early = busy.is_bounded()};
  if (!kernel.observes_groups) return rows;
  if (busy.is_only_first() || (kernel.info.sycl && kernel.info.sycl->is_hierarchical)) {
    rows.longest = 1;
  } else if (const auto required = kernel.info.fixed_group_shape()) {
    rows.longest = (*required)[0];
  }
  return rows;
}

class Planner {
 public:
  Planner(const Kernel& kernel, const Machine& machine, const Region& region)
      : kernel_(kernel),
        machine_(machine),
        rows_(rows_of(kernel, region)),
        scalar_(*region.scalar),
        schedule_(*region.widenable),
        shapes_(schedule_, Scope::vector),
        native_(native_lanes()) {}

  [[nodiscard]] bool may_wait() const { return find_wait(schedule_) != nullptr; }

  /// Whether a longer row would evict cache lines that the group's next row could have used.
  [[nodiscard]] bool reuses_tiles() const {
    return !schedule_.loops().empty() || is_slow(schedule_.blocks(), shapes_);
  }

  [[nodiscard]] Plan forced(unsigned lanes) const {
    if (lanes == 1) return {};
    return {.full_lanes = lanes, .masked_lanes = std::min(lanes, native_)};
  }

  Plan cheapest(Optimiser& optimiser) {
    normalise_loops(scalar_, optimiser);
    const double scalar = best_scalar_cost(optimiser);

    const Shapes coherent(schedule_, Scope::vector, find_guards(shapes_));
    const double full = vector_cost(coherent, machine_, native_, /*starts_masked=*/false);
    const double masked = vector_cost(shapes_, machine_, native_, /*starts_masked=*/true);
    const double waste = rows_.may_end_early ? short_row_waste : 1;
    if (rows_.longest == 1 || full * waste >= scalar * native_) {
      return {.scalar_cost = scalar, .cost = scalar};
    }

    Plan plan{
        .full_lanes = native_ * interleaving(coherent),
        .masked_lanes = native_,
        .fewest_masked_items = std::max(2U, static_cast<unsigned>(std::ceil(masked / scalar))),
        .scalar_cost = scalar,
        .cost = full / native_};
    if (plan.fewest_masked_items > native_) {
      plan.masked_lanes = 0;
    } else if (plan.full_lanes == native_ && is_large() && masked < real_gain * full) {
      plan.full_lanes = 0;
    } else if (kernel_.is_tiled() && native_ == 16) {
      plan.masked_lanes = 8;  // The only common tile that is narrower than such a vector.
    }
    return plan;
  }

 private:
  [[nodiscard]] bool is_large() const {
    return schedule_.function().getInstructionCount() > cheap_to_compile;
  }

  /// A kernel written for a CPU gives each work-item a range of memory to walk through, or has only
  /// one work-item. Its vectors may lie along its loops, where LLVM can find them.
  [[nodiscard]] bool suits_own_loops() const {
    bool walks = false;
    for (const Instruction& instruction : instructions(schedule_.function())) {
      const Loop* loop = schedule_.loops().getLoopFor(instruction.getParent());
      if (!loop || !isa<LoadInst, StoreInst>(instruction)) continue;
      if (rows_.longest > 1 && classify_access(instruction, shapes_).kind == Access::Kind::span) {
        return false;
      }
      walks = true;
    }
    return walks;
  }

  double best_scalar_cost(Optimiser& optimiser) {
    const Schedule schedule(scalar_);
    const Shapes shapes(schedule, Scope::vector);
    double cost = scalar_cost(shapes, machine_);
    if (!suits_own_loops()) return cost;

    SmallVector<std::pair<WeakVH, double>> inner_loops;
    for (const Loop* loop : schedule.loops().getLoopsInPreorder()) {
      if (!loop->isInnermost()) continue;
      inner_loops.emplace_back(loop->getHeader(), scalar_cost(shapes, machine_, loop));
    }
    if (rows_.longest == 1) skip_idle_trips(scalar_, optimiser);
    optimiser.run(scalar_, "loop(indvars),loop-vectorize");
    const LoopInfo& loops = optimiser.analyses().getResult<LoopAnalysis>(scalar_);
    double widened = 0;
    double narrow = 0;
    for (const auto& [header, share] : inner_loops) {
      // The original stays for the remainder, if there can be one.
      const Loop* loop = header ? loops.getLoopFor(cast<BasicBlock>(header)) : nullptr;
      (!loop || getBooleanLoopAttribute(loop, "llvm.loop.isvectorized") ? widened : narrow) +=
          share;
    }
    if (widened == 0) return cost;
    return narrow + (widened * own_loop_bytes / machine_.vector_bytes) +
           ((cost - narrow - widened) / own_loop_length);
  }

  /// The lanes in one register, for the size of element that most of the work is done in.
  [[nodiscard]] unsigned native_lanes() const {
    const auto weights = weigh_blocks(schedule_);
    double balance = 0;
    for (const Instruction& instruction : instructions(schedule_.function())) {
      if (shapes_.of(&instruction).is_strided()) continue;
      if (isa<CastInst, GetElementPtrInst>(instruction)) continue;
      const unsigned bits = instruction.getType()->getScalarSizeInBits();
      if (bits >= 8) balance += weights.at(instruction.getParent()) * (bits > 32 ? 1 : -1);
    }
    const unsigned lanes = machine_.vector_bytes / (balance > 0 ? 8 : 4);
    return std::min(lanes, std::max(2U, std::bit_ceil(rows_.longest)));
  }

  /// A power of two that the rows of work-items are probably a multiple of.
  [[nodiscard]] unsigned likely_row_factor() const {
    if (!kernel_.observes_groups || kernel_.info.fixed_group_shape())
      return 1U << std::countr_zero(rows_.longest);
    // The rows of a tile tend to be one cache line long.
    return kernel_.is_tiled() ? native_ * 64 / machine_.vector_bytes : 32;
  }

  /// How many registers of lanes to run at once. The core overlaps short straight code by itself,
  /// but each trip of a loop waits for the one before.
  [[nodiscard]] unsigned interleaving(const Shapes& shapes) const {
    if (takes_ids_apart(shapes)) return 1;
    unsigned pressure = 0;
    unsigned most_lanes = likely_row_factor();
    for (const Loop* loop : schedule_.loops().getLoopsInPreorder()) {
      if (!loop->isInnermost() || takes_what_is_left(loop)) continue;
      if (is_slow(loop->getBlocks(), shapes)) return 1;
      if (shapes.divergence().diverges(*loop))
        most_lanes = std::min(most_lanes, most_divergent_lanes);
      pressure = std::max(pressure, registers_through(*loop, shapes));
    }
    // A check costs the same for any number of lanes.
    if (kernel_.checks && !is_large() && !is_slow(schedule_.blocks(), shapes)) {
      return std::clamp(most_lanes / native_, 1U, most_interleaved);
    }
    if (schedule_.loops().empty()) return straight_interleaving(shapes, most_lanes);
    unsigned count = 1;
    while (pressure > 0 && count < most_interleaved && 2 * count * native_ <= most_lanes &&
           2 * count * (pressure + temporaries) <= machine_.registers) {
      count *= 2;
    }
    return count;
  }

  [[nodiscard]] unsigned straight_interleaving(const Shapes& shapes, unsigned most_lanes) const {
    const unsigned room = machine_.registers / straight_registers / (is_large() ? 2 : 1);
    const unsigned wanted = longest_chain(shapes) / overlapped_cycles;
    return std::bit_floor(std::max(1U, std::min({wanted, room, most_lanes / native_})));
  }

  [[nodiscard]] unsigned registers_through(const Loop& loop, const Shapes& shapes) const {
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
        registers += registers_for(value->getType(), native_, machine_);
    }
    return registers;
  }

  /// Whether it divides a flat id into rows. These may be short, and a vector across two is slow.
  [[nodiscard]] bool takes_ids_apart(const Shapes& shapes) const {
    return any_of(instructions(schedule_.function()), [&](const Instruction& each) {
      return each.isIntDivRem() && !shapes.of(&each).is_strided() && !shapes.of(&each).is_varying();
    });
  }

  static bool is_slow(ArrayRef<BasicBlock*> blocks, const Shapes& shapes) {
    return any_of(blocks, [&](const BasicBlock* block) {
      return any_of(*block, [&](const Instruction& each) { return gains_little(each, shapes); });
    });
  }

  const Kernel& kernel_;
  const Machine& machine_;
  Rows rows_;
  Function& scalar_;
  Schedule schedule_;
  Shapes shapes_;
  unsigned native_;
};

}  // namespace

void plan_regions(Kernel& kernel, const Machine& machine, unsigned forced_lanes,
                  Optimiser& optimiser) {
  double scalar_cost = 0;
  double cost = 0;
  for (Region& region : kernel.regions) {
    Planner planner(kernel, machine, region);
    kernel.reuses_tiles |= planner.reuses_tiles();
    if (planner.may_wait()) {
      kernel.observes_groups = true;  // It may count on the order in which groups start.
      continue;
    }
    region.plan = forced_lanes == 0 ? planner.cheapest(optimiser) : planner.forced(forced_lanes);
    scalar_cost += region.plan.scalar_cost;
    cost += region.plan.cost;
  }
  // A few wide instructions can lower the clock for all the scalar code around them.
  if (scalar_cost < real_gain * cost) {
    for (Region& region : kernel.regions) region.plan = {};
  }
}

}  // namespace weft::spmd
