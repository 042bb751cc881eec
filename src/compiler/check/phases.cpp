#include "compiler/check/phases.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/check/roots.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::check {

using namespace llvm;

namespace {

/// Finding the phases takes time for each barrier and each instruction.
constexpr std::size_t most_barriers = 256;

bool may_hide_accesses(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && !(call->getCalledFunction() && call->getCalledFunction()->isDeclaration());
}

/// Visits all that can run from `start` up to the next barriers.
void for_each_in_phase(const Instruction& start, function_ref<void(const Instruction&)> visit) {
  SetVector<const Instruction*> starts;
  starts.insert(&start);
  for (std::size_t next = 0; next < starts.size(); ++next) {
    const Instruction* each = starts[next];
    for (; each && !ir::is_barrier(*each); each = each->getNextNode()) visit(*each);
    if (each) continue;
    for (const BasicBlock* block : successors(starts[next]->getParent())) {
      starts.insert(&block->front());
    }
  }
}

/// Memory that is known to be apart from all other: a local variable or argument, or else all of
/// global memory, which is null.
using Area = const Value*;

/// Empty if the access may be anywhere.
std::optional<Area> area_of(const Access& access, const Function& kernel) {
  const Value* origin = only_origin(access.address->get());
  if (!origin) return std::nullopt;
  const unsigned space = origin->getType()->getPointerAddressSpace();
  if (isa<GEPOperator>(origin)) {  // A local accessor.
    return cast<GEPOperator>(origin)->getPointerOperand()->stripPointerCasts();
  }
  if (isa<GlobalVariable, Argument>(origin)) return space == ir::local_space ? origin : nullptr;
  const auto* load = dyn_cast<LoadInst>(origin);
  const auto* record = load ? only_origin(load->getPointerOperand()) : nullptr;
  const bool is_from_host = any_of(kernel.args(), [&](const Argument& argument) {
    return &argument == record && argument.hasByValAttr();
  });
  return is_from_host || space == ir::global_space ? std::optional<Area>(nullptr) : std::nullopt;
}

class Areas {
 public:
  void add(std::optional<Area> area) {
    is_anywhere_ |= !area;
    known_.insert(area.value_or(nullptr));
  }
  [[nodiscard]] bool may_hold(std::optional<Area> area) const {
    return is_anywhere_ || (area ? known_.contains(*area) : !known_.empty());
  }

 private:
  SmallPtrSet<Area, 8> known_;
  bool is_anywhere_ = false;
};

/// An atomic update that orders nothing, since it neither releases nor tells what it has found.
bool only_counts(const Access& access) {
  const auto* update = dyn_cast<AtomicRMWInst>(&access.instruction());
  return update && update->use_empty() && update->getOperation() != AtomicRMWInst::Xchg &&
         !isReleaseOrStronger(update->getOrdering());
}

}  // namespace

DenseSet<const Use*> find_quiet_accesses(Function& function, ArrayRef<Access> accesses) {
  if (!ir::is_kernel(function) || any_of(instructions(function), may_hide_accesses)) return {};
  SmallVector<const Instruction*> starts{&function.front().front()};
  for (const Instruction& instruction : instructions(function)) {
    if (ir::is_barrier(instruction)) starts.push_back(instruction.getNextNode());
  }
  if (starts.size() > most_barriers) return {};

  using Touch = std::pair<const Access*, std::optional<Area>>;
  DenseMap<const Instruction*, SmallVector<Touch, 1>> touches_of;
  DenseSet<const Use*> quiet;
  for (const Access& access : accesses) {
    touches_of[&access.instruction()].emplace_back(&access, area_of(access, function));
    if (access.kind == image::CheckKind::read || only_counts(access)) quiet.insert(access.address);
  }
  for (const Instruction* start : starts) {
    SmallVector<Touch> touches;
    for_each_in_phase(
        *start, [&](const Instruction& each) { append_range(touches, touches_of.lookup(&each)); });
    Areas written;
    Areas not_only_counted;
    for (const auto& [access, area] : touches) {
      if (access->kind != image::CheckKind::read) written.add(area);
      if (!only_counts(*access)) not_only_counted.add(area);
    }
    for (const auto& [access, area] : touches) {
      const Areas& rivals = only_counts(*access) ? not_only_counted : written;
      if (rivals.may_hold(area)) quiet.erase(access->address);
    }
  }
  return quiet;
}

}  // namespace weft::check
