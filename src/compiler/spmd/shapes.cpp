#include "compiler/spmd/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/services.hpp"
#include "compiler/spmd/votes.hpp"
#include "image/cpu_abi.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr StringLiteral shape_metadata = "weft.shape";

/// An index that restarts sooner than this seldom keeps its stride over a whole vector.
constexpr std::int64_t shortest_run = 16;

/// A bounded index moves by at most this much a lane, so a whole vector stays far from the wrap.
constexpr std::int64_t longest_bounded_stride = 1 << 16;
constexpr std::uint64_t largest_bounded_index = (1U << 31) - (1U << 24);

/// Proofs look this far back, which is far enough for an index into three dimensions.
constexpr unsigned deepest_proof = 8;

std::optional<std::int64_t> constant_of(const Value* value) {
  const auto* constant = dyn_cast<ConstantInt>(value);
  return constant ? constant->getValue().trySExtValue() : std::nullopt;
}

/// The id that `value` is a 32-bit copy of.
const Argument* truncated_id(const Value* value) {
  const auto* truncation = dyn_cast<TruncInst>(value);
  const auto* id = truncation ? dyn_cast<Argument>(truncation->getOperand(0)) : nullptr;
  const bool is_id = id && parameter::is_consecutive(id->getArgNo());
  return is_id && value->getType()->isIntegerTy(32) ? id : nullptr;
}

/// Whether running it once can stand for running it in every lane, given equal operands.
bool depends_only_on_operands(const Instruction& instruction) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    return call->doesNotAccessMemory() || isa<AssumeInst, NoAliasScopeDeclInst>(call);
  }
  return !instruction.isAtomic() || isa<FenceInst>(instruction);
}

/// The length of the runs that a division, remainder, shift or mask cuts its operand into.
std::optional<std::int64_t> run_length(const Instruction& instruction) {
  const std::optional<std::int64_t> constant = constant_of(instruction.getOperand(1));
  if (instruction.isIntDivRem()) return constant.value_or(shortest_run);
  if (instruction.isShift()) {
    return constant ? std::int64_t{1} << std::clamp<std::int64_t>(*constant, 0, 32) : shortest_run;
  }
  if (!constant) return shortest_run;
  return *constant > 0 && isMask_64(*constant) ? constant : std::nullopt;
}

/// Whether the result is the same for all of a warp, given the id and `constant` as operands.
bool parts_whole_warps(const Instruction& instruction, std::int64_t constant) {
  constexpr std::int64_t warp = image::warp_lanes;
  if (const auto* comparison = dyn_cast<ICmpInst>(&instruction)) {
    const bool is_first_above =
        ICmpInst::isLT(comparison->getPredicate()) || ICmpInst::isGE(comparison->getPredicate());
    return !comparison->isEquality() && constant % warp == (is_first_above ? 0 : warp - 1);
  }
  const bool divides =
      is_contained({Instruction::UDiv, Instruction::SDiv, Instruction::LShr, Instruction::AShr},
                   instruction.getOpcode());
  return divides && *run_length(instruction) % warp == 0;
}

SmallPtrSet<const Value*, 4> written_buffers(const Function& function) {
  SmallPtrSet<const Value*, 4> buffers;
  for (const Instruction& instruction : instructions(function)) {
    if (!isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction)) continue;
    const Value* address = instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0);
    if (address->getType()->getPointerAddressSpace() != ir::local_space)
      buffers.insert(getUnderlyingObject(unguarded(address)));
  }
  return buffers;
}

}  // namespace

Value* condition_of(const BasicBlock& block) {
  const Instruction* terminator = block.getTerminator();
  if (const auto* choice = dyn_cast<SwitchInst>(terminator)) return choice->getCondition();
  const auto* branch = dyn_cast<BranchInst>(terminator);
  return branch && branch->isConditional() ? branch->getCondition() : nullptr;
}

Shapes::Shapes(const Schedule& schedule, Scope scope, BlockSet agreeing)
    : schedule_(schedule), scope_(scope), agreeing_(std::move(agreeing)), divergence_(schedule) {
  if (scope == Scope::group) written_buffers_ = written_buffers(schedule.function());
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BasicBlock* block : schedule.blocks()) {
      for (const Instruction& instruction : *block) changed |= update(instruction);
      const Value* condition = condition_of(*block);
      if (condition && !of(condition).is_uniform() && !agreeing_.contains(block)) {
        changed |= divergence_.add_branch(*block);
      }
    }
  }
}

Shape Shapes::of(const Value* value) const {
  if (isa<Instruction>(value)) return shapes_.at(value);
  const auto* argument = dyn_cast<Argument>(value);
  if (!argument) return Shape::uniform();
  if (scope_ != Scope::group) {
    return Shape::strided(parameter::is_consecutive(argument->getArgNo()) ? 1 : 0);
  }
  return parameter::differs_within_group(argument->getArgNo()) ? Shape::varying()
                                                               : Shape::uniform();
}

bool Shapes::update(const Instruction& instruction) {
  Shape shape = infer(instruction);
  if (const auto* type = dyn_cast<IntegerType>(instruction.getType()); type && shape.stride != 0) {
    const unsigned bits = type->getBitWidth();
    shape = bits < 8 || bits > 64 ? Shape::varying()
                                  : Shape{shape.kind, SignExtend64(shape.stride, bits)};
  }
  const auto [known, is_new] = shapes_.try_emplace(&instruction, shape);
  if (is_new) return true;
  shape = known->second | shape;
  return std::exchange(known->second, shape) != shape;
}

Shape Shapes::infer(const Instruction& instruction) const {
  if (const auto* phi = dyn_cast<PHINode>(&instruction)) return infer_phi(*phi);
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) return infer_load(*load);
  if (is_vote(instruction)) return Shape::uniform();
  if (reads_clock(instruction) && scope_ != Scope::group) return Shape::uniform();
  if (const std::optional<Guard> guard = Guard::of(instruction)) {
    if (!of(guard->bytes).is_uniform()) return Shape::varying();
    const Shape address = of(guard->address);  // Lanes with one address get one verdict.
    return address.is_uniform() ? address : address.as_guess();
  }
  if (!depends_only_on_operands(instruction)) return Shape::varying();

  Shape operands = Shape::uniform();
  for (const Value* operand : instruction.operands()) operands = operands | of(operand);
  if (operands.is_mostly_uniform()) return operands;

  Type* type = instruction.getType();
  if (!type->isIntOrPtrTy()) return Shape::varying();
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
    return infer_address(*address);
  }
  if (const auto* select = dyn_cast<SelectInst>(&instruction)) {
    const Shape condition = of(select->getCondition());
    const Shape either = of(select->getTrueValue()) | of(select->getFalseValue());
    return condition.is_mostly_uniform() ? either + condition : Shape::varying();
  }
  if (const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction)) {
    return (of(extreme->getLHS()) | of(extreme->getRHS())).as_guess();
  }
  return infer_integer(instruction);
}

Shape Shapes::infer_phi(const PHINode& phi) const {
  std::optional<Shape> shape;
  for (const Value* incoming : phi.incoming_values()) {
    // A value from a back edge is hoped to fit until it has been seen.
    if (isa<Instruction>(incoming) && !shapes_.contains(incoming)) continue;
    shape = shape.value_or(of(incoming)) | of(incoming);
  }
  if (!shape) return Shape::varying();
  if (!divergence_.joins(*phi.getParent())) return *shape;
  return shape->stride == 0 ? Shape::varying() : shape->as_guess();
}

Shape Shapes::infer_load(const LoadInst& load) const {
  if (const MDNode* note = load.getMetadata(shape_metadata)) {
    const auto field = [&](unsigned index) {
      return mdconst::extract<ConstantInt>(note->getOperand(index))->getSExtValue();
    };
    return {static_cast<Shape::Kind>(field(0)), field(1)};
  }
  // A group's vectors run one after another, so they may see memory change. Programs do poll a
  // plain flag that other groups set, although that is a race.
  if (scope_ == Scope::group && (!load.isSimple() || written_buffers_.contains(getUnderlyingObject(
                                                         unguarded(load.getPointerOperand()))))) {
    return Shape::varying();
  }
  const Shape address = of(load.getPointerOperand());
  return address.is_mostly_uniform() ? address : Shape::varying();
}

Shape Shapes::infer_address(const GetElementPtrInst& address) const {
  Shape shape = of(address.getPointerOperand());
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    if (step.isStruct()) continue;
    const Value* index = step.getOperand();
    const CastInst* bounded = bounded_index(address, index);
    Shape moves = of(bounded ? bounded->getOperand(0) : index);
    if (!moves.is_uniform() && !index->getType()->isIntegerTy(64)) moves = moves.as_guess();
    const std::uint64_t scale = step.getSequentialElementStride(address.getDataLayout());
    shape = shape + (moves * static_cast<std::int64_t>(scale));
  }
  return shape;
}

Shape Shapes::infer_integer(const Instruction& instruction) const {
  if (!isa<BinaryOperator, CastInst, ICmpInst>(instruction)) return Shape::varying();
  const Value* left = instruction.getOperand(0);
  const Value* right = instruction.getOperand(instruction.getNumOperands() - 1);
  const std::optional<std::int64_t> constant = constant_of(right);

  if (scope_ == Scope::warp && constant && of(left) == Shape::strided(1) &&
      parts_whole_warps(instruction, *constant)) {
    return Shape::uniform();
  }
  switch (instruction.getOpcode()) {
    case Instruction::Add:
      return of(left) + of(right);
    case Instruction::Sub:
      return of(left) + (of(right) * -1);
    case Instruction::Mul:
      if (constant) return of(left) * *constant;
      if (const auto factor = constant_of(left)) return of(right) * *factor;
      return Shape::varying();
    case Instruction::Shl:
      if (!constant || *constant < 0 || *constant > 62) return Shape::varying();
      return of(left) * (std::int64_t{1} << *constant);
    case Instruction::Xor:
      return constant == -1 ? of(left) * -1 : Shape::varying();
    case Instruction::Trunc:
    case Instruction::AddrSpaceCast:
      return of(left);
    case Instruction::PtrToInt:
      return of(left).as_guess();  // An address is strided only for the lanes that can use it.
    case Instruction::IntToPtr:
      return left->getType()->isIntegerTy(64) ? of(left) : Shape::varying();
    case Instruction::SExt:
    case Instruction::ZExt:
      return never_wraps(left, isa<SExtInst>(instruction)) ? of(left) : of(left).as_guess();
    case Instruction::ICmp: {
      // An id crosses a bound once in a row. A guess may meet a value again and again.
      const Shape difference = of(left) + (of(right) * -1);
      const bool is_rare = cast<ICmpInst>(instruction).isEquality() ? difference.is_strided()
                                                                    : !difference.is_varying();
      return is_rare ? Shape::uniform().as_guess() : Shape::varying();
    }
    case Instruction::And:
    case Instruction::URem:
    case Instruction::SRem:
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::LShr:
    case Instruction::AShr: {
      // A flat id that is taken apart into a column and a row.
      const bool is_long = run_length(instruction).value_or(0) >= shortest_run - 1;
      if (!is_long || of(left).stride != 1 || !of(right).is_uniform()) return Shape::varying();
      const bool is_column = is_contained({Instruction::And, Instruction::URem, Instruction::SRem},
                                          instruction.getOpcode());
      return Shape::strided(is_column ? 1 : 0).as_guess();
    }
    default:
      return Shape::varying();
  }
}

// True for an id, and for arithmetic on one that the source promises not to overflow.
bool Shapes::never_wraps(const Value* value, bool is_signed, unsigned depth) const {
  if (!of(value).is_strided()) return false;
  if (truncated_id(value)) return true;
  if (depth > 0 && of(value).is_uniform()) return true;
  const auto* operation = dyn_cast<OverflowingBinaryOperator>(value);
  if (!operation || !isa<BinaryOperator>(value) || depth == deepest_proof) return false;
  if (!(is_signed ? operation->hasNoSignedWrap() : operation->hasNoUnsignedWrap())) return false;
  return std::abs(of(value).stride) <= longest_bounded_stride &&
         never_wraps(operation->getOperand(0), is_signed, depth + 1) &&
         never_wraps(operation->getOperand(1), is_signed, depth + 1);
}

const CastInst* Shapes::bounded_index(const GetElementPtrInst& address, const Value* index) const {
  if (!address.isInBounds() || !isa<SExtInst, ZExtInst>(index) || of(index).is_strided()) {
    return nullptr;
  }
  const auto* extension = cast<CastInst>(index);
  const Shape narrow = of(extension->getOperand(0));
  const bool is_bounded = extension->getSrcTy()->isIntegerTy(32) && narrow.is_strided() &&
                          std::abs(narrow.stride) <= longest_bounded_stride;
  return is_bounded ? extension : nullptr;
}

bool Shapes::inherits_guess(const Instruction& instruction) const {
  const auto is_wide_or_still = [&](const Value* index) {
    return index->getType()->isIntegerTy(64) || of(index).stride == 0;
  };
  const bool is_linear =
      isa<TruncInst, SExtInst, ZExtInst>(instruction) ||
      is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul},
                   instruction.getOpcode()) ||
      (instruction.getOpcode() == Instruction::Shl && isa<Constant>(instruction.getOperand(1))) ||
      (isa<GetElementPtrInst>(instruction) &&
       all_of(drop_begin(instruction.operands()), is_wide_or_still));
  // The two differ where an operand's guess changed on the way to the fixed point.
  return is_linear && infer(instruction) == of(&instruction);
}

Assumptions Shapes::assumptions() const {
  Assumptions result;
  for (const Instruction& instruction : instructions(schedule_.function())) {
    const Argument* id = truncated_id(&instruction);
    result.global_x_fits_int |= id && id->getArgNo() == parameter::global_x;

    const auto* address = dyn_cast<GetElementPtrInst>(&instruction);
    if (!address || !of(address).is_strided() || address->getAddressSpace() == ir::local_space) {
      continue;
    }
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
      if (!bounded_index(*address, step.getOperand())) continue;
      const std::uint64_t scale = step.getSequentialElementStride(address->getDataLayout());
      result.add({.largest_buffer_bytes = SaturatingMultiply(scale, largest_bounded_index)});
    }
  }
  return result;
}

void Shapes::annotate(LoadInst& load, Shape shape) {
  if (shape.is_varying()) return;
  const auto field = [&](std::int64_t value) {
    return ConstantAsMetadata::get(
        ConstantInt::getSigned(Type::getInt64Ty(load.getContext()), value));
  };
  load.setMetadata(shape_metadata,
                   MDNode::get(load.getContext(), {field(static_cast<std::int64_t>(shape.kind)),
                                                   field(shape.stride)}));
}

}  // namespace weft::spmd
