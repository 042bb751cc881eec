#include "compiler/spmd/axis.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/spmd/access.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/waits.hpp"
#include "compiler/spmd/weights.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// Another dimension may be too short to fill a vector, so it has to be clearly better.
constexpr double real_gain = 2;

void swap_with_x(Function& region, unsigned axis) {
  for (unsigned x = 0; x < parameter::dimensions; x += 3) {
    Argument* first = region.getArg(x);
    Argument* other = region.getArg(x + axis);
    const SmallVector<Use*> uses(make_pointer_range(first->uses()));
    for (Use& use : make_early_inc_range(other->uses())) use.set(first);
    for (Use* use : uses) use->set(other);
  }
}

double count_scattered_accesses(const Schedule& schedule) {
  const Shapes shapes(schedule, Scope::vector);
  const auto weights = weigh_blocks(schedule);
  double count = 0;
  for (const Instruction& instruction : instructions(schedule.function())) {
    if (isa<LoadInst, StoreInst>(instruction) && gains_little(instruction, shapes)) {
      count += weights.at(instruction.getParent());
    }
  }
  return count;
}

}  // namespace

void choose_axis(Kernel& kernel, Optimiser& optimiser) {
  Function& region = *kernel.regions.front().scalar;
  const auto is_used = [&](unsigned axis) {
    return !region.getArg(parameter::of(ir::Intrinsic::global_id, axis))->use_empty();
  };
  if (kernel.observes_groups || kernel.has_barriers() || !(is_used(1) || is_used(2))) return;
  normalise_loops(region, optimiser);
  const Schedule schedule(region);
  if (find_wait(schedule)) return;  // It may count on the order in which groups start.

  double least = count_scattered_accesses(schedule) / real_gain;
  for (const unsigned axis : {1, 2}) {
    if (!is_used(axis)) continue;
    swap_with_x(region, axis);
    if (const double count = count_scattered_accesses(schedule); count < least) {
      least = count;
      kernel.axis = axis;
    }
    swap_with_x(region, axis);
  }
  if (kernel.axis != 0) swap_with_x(region, kernel.axis);
}

}  // namespace weft::spmd
