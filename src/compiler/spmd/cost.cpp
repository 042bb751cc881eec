#include "compiler/spmd/cost.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/access.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/parts.hpp"
#include "compiler/spmd/weights.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

// A core retires about three scalar instructions a cycle, and two vector ones.
constexpr double vector_operation = 1.5;
constexpr double load = 1.5;
constexpr double store = 3;
constexpr double shuffle = 3;
constexpr double real_division = 12;  // For each 16 bytes.
constexpr double integer_division = 24;
constexpr double atomic = 50;
constexpr double call = 60;
constexpr double range_check = 8;

// For each lane.
constexpr double hardware_gather = 3;
constexpr double hardware_scatter = 5;
/// Local memory was written a moment ago, and a gather has to wait for stores in flight.
constexpr double local_stall = 3;
constexpr double emulated_gather = 5;
constexpr double emulated_scatter = 7;
constexpr double serial_overhead = 7;
constexpr double piece_address = 3;

/// The loop over a row turns a whole expression of the id into one counter.
constexpr double index_share = 0.3;
constexpr double address_test = 8;
constexpr double masked_branch = 5;
/// Scalar code pays for mispredicting a branch that depends on the data.
constexpr double unpredictable_branch = 5;

/// The share of a vector's lanes that are live where they went different ways.
constexpr double live_share = 0.6;
constexpr double least_live_share = live_share * live_share;

bool is_real_division(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return instruction.getOpcode() == Instruction::FDiv ||
         (intrinsic && intrinsic->getIntrinsicID() == Intrinsic::sqrt);
}

bool is_free(const Instruction& instruction) {
  return isa<PHINode, BitCastInst, AddrSpaceCastInst, FreezeInst, ExtractValueInst, InsertValueInst,
             AssumeInst, NoAliasScopeDeclInst>(instruction);
}

double once(const Instruction& instruction) {
  if (is_free(instruction)) return 0;
  if (isa<LoadInst>(instruction)) return load;
  if (isa<StoreInst>(instruction)) return store;
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
    const bool is_local =
        instruction.getOperand(0)->getType()->getPointerAddressSpace() == ir::local_space;
    return is_local ? load + store : atomic;
  }
  if (instruction.isIntDivRem())
    return isa<Constant>(instruction.getOperand(1)) ? 4 : integer_division;
  if (is_real_division(instruction)) return real_division;
  if (is_check(instruction)) return range_check;
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) return call;
  // These mostly fold into an addressing mode.
  return isa<GetElementPtrInst, SExtInst, ZExtInst, TruncInst>(instruction) ? 0.5 : 1;
}

/// What is uniform and outside the region's loops is done once, ahead of the loop over the row.
bool is_hoisted(const Instruction& instruction, const Shapes& shapes) {
  return shapes.of(&instruction).is_uniform() && !instruction.mayReadFromMemory() &&
         !instruction.isTerminator() &&
         !shapes.schedule().loops().getLoopFor(instruction.getParent());
}

/// Whether it moves by a constant from one work-item to the next.
bool is_index(const Instruction& instruction, const Shapes& shapes) {
  const Shape shape = shapes.of(&instruction);
  return shape.is_strided() && !shape.is_uniform() && !instruction.mayReadFromMemory() &&
         !shapes.schedule().loops().getLoopFor(instruction.getParent());
}

class VectorCost {
 public:
  VectorCost(const Shapes& shapes, const Machine& machine, unsigned lanes)
      : shapes_(shapes), machine_(machine), lanes_(lanes) {}

  [[nodiscard]] double of(const Instruction& instruction, bool is_masked) const {
    if (instruction.isTerminator()) {
      const bool diverges = shapes_.divergence().diverges(*instruction.getParent());
      return diverges ? masked_branch * instruction.getNumSuccessors() : 1;
    }
    if (is_hoisted(instruction, shapes_)) return 0;
    if (shapes_.of(&instruction).is_strided()) return once(instruction);
    if (is_serial(instruction, shapes_)) return lanes_ * (once(instruction) + serial_overhead);
    if (isa<LoadInst, StoreInst>(instruction)) return of_access(instruction, is_masked);
    if (is_check(instruction) && !shapes_.of(&instruction).is_varying()) return range_check;

    const double operations = registers(instruction);
    if (isa<AtomicRMWInst>(instruction))
      return once(instruction) + (Log2_32(lanes_) * (shuffle + vector_operation));
    if (isa<PHINode>(instruction) && shapes_.divergence().joins(*instruction.getParent())) {
      return operations * vector_operation;
    }
    if (is_free(instruction) || isa<ExtractElementInst, InsertElementInst>(instruction)) return 0;
    if (instruction.isIntDivRem() && instruction.getType()->getIntegerBitWidth() > 32) {
      return lanes_ * (once(instruction) + emulated_gather);
    }
    if (is_real_division(instruction) || once(instruction) == integer_division) {
      return operations * once(instruction) * machine_.vector_bytes / 16;
    }
    return operations * once(instruction) * vector_operation;
  }

 private:
  [[nodiscard]] unsigned registers(const Instruction& instruction) const {
    Type* type =
        isa<CmpInst>(instruction) ? instruction.getOperand(0)->getType() : instruction.getType();
    return registers_for(type, lanes_, machine_);
  }

  [[nodiscard]] double of_access(const Instruction& instruction, bool is_masked) const {
    const Access access = classify_access(instruction, shapes_);
    Type* type = getLoadStoreType(&instruction);
    const bool is_store = isa<StoreInst>(instruction);
    const std::uint64_t element_bytes =
        instruction.getDataLayout().getTypeStoreSize(type->getScalarType());
    const unsigned components = std::max(1U, part_count(type));
    const double test = access.is_guess ? address_test : 0;
    if (access.kind == Access::Kind::uniform) return test + once(instruction) + shuffle;

    const bool has_gaps = std::abs(access.step) > components;
    if (access.kind == Access::Kind::span && (!has_gaps || machine_.can_mask(element_bytes))) {
      const double pieces =
          registers_for(type->getScalarType(), lanes_, machine_) * std::abs(access.step);
      const double masking = is_masked || has_gaps ? (machine_.is_predicated ? 0.5 : 3) : 0;
      const double shuffling = access.step == 1 ? 0 : shuffle * std::max(1.0, components / 2.0);
      return test + (pieces * (once(instruction) + masking + shuffling));
    }
    if (access.kind == Access::Kind::pieces) {
      const double rows = components * registers_for(type->getScalarType(), lanes_, machine_);
      return (lanes_ * (once(instruction) + piece_address)) +
             (rows * Log2_32_Ceil(components) * vector_operation);
    }
    const double elements = lanes_ * components;
    if (machine_.is_predicated && element_bytes >= 4) {
      return elements *
             ((is_store ? hardware_scatter : hardware_gather) +
              (getLoadStoreAddressSpace(&instruction) == ir::local_space ? local_stall : 0));
    }
    return elements * (is_store ? emulated_scatter : emulated_gather);
  }

  const Shapes& shapes_;
  const Machine& machine_;
  unsigned lanes_;
};

/// Whether lanes that part do so for their data, rather than once in a row for their ids.
bool is_unpredictable(const BasicBlock& block, const Shapes& shapes) {
  const Value* condition = condition_of(block);
  return condition && shapes.of(condition).is_varying();
}

/// Whether only some work-items run the block, or all trips of the loop that it heads. A vector
/// runs it for all of them.
bool loses_items(const BasicBlock& block, const Shapes& shapes) {
  const Schedule& schedule = shapes.schedule();
  if (!schedule.loops().isLoopHeader(&block)) {
    return shapes.divergence().narrows(block) &&
           is_unpredictable(schedule.parent_of(block), shapes);
  }
  const Loop& loop = *schedule.loops().getLoopFor(&block);
  return shapes.divergence().diverges(loop) && any_of(loop.blocks(), [&](const BasicBlock* each) {
           return is_unpredictable(*each, shapes);
         });
}

double in_one_lane(const Instruction& instruction, const Machine& machine) {
  Type* type = isa<StoreInst>(instruction) ? getLoadStoreType(&instruction) : instruction.getType();
  if (!type->isVectorTy()) return once(instruction);
  return once(instruction) * registers_for(type->getScalarType(), part_count(type), machine);
}

/// In cycles.
unsigned latency_of(const Instruction& instruction) {
  if (is_free(instruction) || isa<ExtractElementInst, InsertElementInst>(instruction)) return 0;
  if (is_real_division(instruction) || instruction.isIntDivRem()) return 15;
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction)) return 50;
  return isa<LoadInst>(instruction) || instruction.getType()->isFloatingPointTy() ? 4 : 1;
}

}  // namespace

unsigned longest_chain(const Shapes& shapes) {
  DenseMap<const Value*, unsigned> ready;
  unsigned longest = 0;
  for (const BasicBlock* block : shapes.schedule().blocks()) {
    for (const Instruction& instruction : *block) {
      if (shapes.of(&instruction).is_strided()) continue;
      unsigned start = 0;
      for (const Value* operand : instruction.operands()) {
        start = std::max(start, ready.lookup(operand));
      }
      ready[&instruction] = start + latency_of(instruction);
      longest = std::max(longest, ready[&instruction]);
    }
  }
  return longest;
}

unsigned registers_for(Type* type, unsigned lanes, const Machine& machine) {
  if (has_parts(type)) return part_count(type) * registers_for(part_type(type, 0), lanes, machine);
  const unsigned bits = type->isPointerTy() ? 64 : std::max(8U, type->getScalarSizeInBits());
  return divideCeil(bits * lanes, 8 * machine.vector_bytes);
}

double scalar_cost(const Shapes& shapes, const Machine& machine, const Loop* only) {
  const Schedule& schedule = shapes.schedule();
  const auto weights = weigh_blocks(schedule);
  DenseMap<const BasicBlock*, double> share_of_items;
  double total = 0;
  for (const BasicBlock* block : schedule.blocks()) {
    double share = share_of_items.lookup_or(&schedule.parent_of(*block), 1);
    if (loses_items(*block, shapes)) share = std::max(share * live_share, least_live_share);
    share_of_items[block] = share;
    if (only && !only->contains(block)) continue;

    double cost = is_unpredictable(*block, shapes) ? unpredictable_branch : 0;
    for (const Instruction& instruction : *block) {
      if (is_hoisted(instruction, shapes)) continue;
      cost += in_one_lane(instruction, machine) * (is_index(instruction, shapes) ? index_share : 1);
    }
    total += cost * share * weights.at(block);
  }
  return total;
}

double vector_cost(const Shapes& shapes, const Machine& machine, unsigned lanes,
                   bool starts_masked) {
  const VectorCost cost(shapes, machine, lanes);
  const auto weights = weigh_blocks(shapes.schedule());
  double total = 0;
  for (const BasicBlock* block : shapes.schedule().blocks()) {
    const bool is_masked = starts_masked || !shapes.divergence().has_every_lane(*block);
    const double weight = weights.at(block);
    for (const Instruction& instruction : *block) total += weight * cost.of(instruction, is_masked);
  }
  return total;
}

}  // namespace weft::spmd
