#include "compiler/spmd/lanes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>

#include "compiler/ir/building.hpp"
#include "compiler/spmd/parts.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

Value* advance(IRBuilderBase& builder, Value* base, Value* distance) {
  return base->getType()->isPtrOrPtrVectorTy() ? builder.CreatePtrAdd(base, distance)
                                               : builder.CreateAdd(base, distance);
}

IntegerType* distance_type(Type* type) {
  return type->isPointerTy() ? Type::getInt64Ty(type->getContext()) : cast<IntegerType>(type);
}

}  // namespace

Type* WideBuilder::widen(Type* type) {
  if (!has_parts(type)) return FixedVectorType::get(type, lanes_);
  if (!type->isStructTy()) return ArrayType::get(widen(part_type(type, 0)), part_count(type));
  return StructType::get(Context,
                         map_to_vector(type->subtypes(), [&](Type* part) { return widen(part); }));
}

Value* WideBuilder::splat(Value* value) {
  if (!has_parts(value->getType())) return CreateVectorSplat(lanes_, value);
  return make_from_parts(*this, widen(value->getType()),
                         [&](unsigned i) { return splat(get_part(*this, value, i)); });
}

Value* WideBuilder::sequence(Value* base, std::int64_t stride) {
  IntegerType* type = distance_type(base->getType());
  SmallVector<Constant*, 64> distances;
  for (std::uint64_t lane = 0; lane < lanes_; ++lane) {
    distances.push_back(getInt(APInt(64, lane * stride).trunc(type->getBitWidth())));
  }
  return advance(*this, base->getType()->isPointerTy() ? base : splat(base),
                 ConstantVector::get(distances));
}

Value* WideBuilder::blend(Value* mask, Value* chosen, Value* otherwise) {
  if (is_every_lane(mask)) return chosen;
  if (chosen->getType()->isVectorTy()) return CreateSelect(mask, chosen, otherwise);
  return make_from_parts(*this, chosen->getType(), [&](unsigned i) {
    return blend(mask, CreateExtractValue(chosen, i), CreateExtractValue(otherwise, i));
  });
}

Value* WideBuilder::get_lane(Value* wide, Type* type, Value* lane) {
  if (!has_parts(type)) return CreateExtractElement(wide, lane);
  return make_from_parts(*this, type, [&](unsigned i) {
    return get_lane(CreateExtractValue(wide, i), part_type(type, i), lane);
  });
}

SmallVector<Value*> WideBuilder::each_lane(Value* vector) {
  return map_to_vector(seq(lanes_),
                       [&](unsigned lane) { return CreateExtractElement(vector, lane); });
}

Value* WideBuilder::set_lane(Value* wide, Value* value, Value* lane) {
  if (!has_parts(value->getType())) return CreateInsertElement(wide, value, lane);
  return make_from_parts(*this, wide->getType(), [&](unsigned i) {
    return set_lane(CreateExtractValue(wide, i), get_part(*this, value, i), lane);
  });
}

BasicBlock* WideBuilder::new_block(const Twine& name) {
  return BasicBlock::Create(Context, name, BB->getParent(), BB->getNextNode());
}

AllocaInst* WideBuilder::temporary(Type* type) { return ir::allocate_in(*BB->getParent(), type); }

Value* WideBuilder::usually(Value* condition, function_ref<Value*()> fast,
                            function_ref<Value*()> slow) {
  BasicBlock* after = new_block("after");
  const std::array starts{new_block("fast"), new_block("slow")};
  CreateCondBr(condition, starts[0], starts[1], MDBuilder(Context).createLikelyBranchWeights());
  SmallVector<std::pair<Value*, BasicBlock*>, 2> results;
  for (const auto& [start, emit] : zip(starts, std::array{fast, slow})) {
    SetInsertPoint(start);
    Value* result = emit();
    results.emplace_back(result, GetInsertBlock());
    CreateBr(after);
  }
  SetInsertPoint(after);
  if (!results.front().first) return nullptr;
  PHINode* merged = CreatePHI(results.front().first->getType(), 2);
  for (const auto& [result, block] : results) merged->addIncoming(result, block);
  return merged;
}

Value* WideValues::base(Value* scalar) const {
  return isa<Instruction, Argument>(scalar) ? results_.at(scalar) : scalar;
}

Value* WideValues::wide(Value* scalar) const {
  const Shape shape = shapes_.of(scalar);
  if (!shape.is_strided()) return results_.at(scalar);
  return shape.is_uniform() ? builder_.splat(base(scalar))
                            : builder_.sequence(base(scalar), shape.stride);
}

Value* WideValues::in_lane(Value* scalar, Value* lane) const {
  const Shape shape = shapes_.of(scalar);
  if (!shape.is_strided()) return builder_.get_lane(wide(scalar), scalar->getType(), lane);
  if (shape.is_uniform()) return base(scalar);
  IntegerType* type = distance_type(scalar->getType());
  return advance(builder_, base(scalar),
                 builder_.CreateMul(builder_.CreateZExtOrTrunc(lane, type),
                                    ConstantInt::getSigned(type, shape.stride)));
}

}  // namespace weft::spmd
