#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

/// A builder for wide values, which hold one value of the scalar function for each lane.
///
/// A scalar becomes a vector. A short vector, an array or a struct becomes an aggregate of its
/// widened parts. A mask is a wide i1.
class WideBuilder : public llvm::IRBuilder<> {
 public:
  WideBuilder(llvm::LLVMContext& context, unsigned lanes) : IRBuilder(context), lanes_(lanes) {}

  [[nodiscard]] unsigned lanes() const { return lanes_; }
  llvm::Type* widen(llvm::Type* type);

  llvm::Value* splat(llvm::Value* value);
  /// Lane n gets `base + n * stride`.
  llvm::Value* sequence(llvm::Value* base, std::int64_t stride);
  llvm::Value* blend(llvm::Value* mask, llvm::Value* chosen, llvm::Value* otherwise);
  llvm::Value* get_lane(llvm::Value* wide, llvm::Type* type, llvm::Value* lane);
  llvm::SmallVector<llvm::Value*> each_lane(llvm::Value* vector);
  llvm::Value* set_lane(llvm::Value* wide, llvm::Value* value, llvm::Value* lane);

  llvm::Constant* every_lane() { return llvm::ConstantInt::getTrue(widen(getInt1Ty())); }
  llvm::Constant* no_lane() { return llvm::ConstantInt::getFalse(widen(getInt1Ty())); }
  bool is_every_lane(const llvm::Value* mask) { return mask == every_lane(); }
  /// A dead lane's condition may be poison, which a plain `and` would let through.
  llvm::Value* narrow(llvm::Value* mask, llvm::Value* condition) {
    return is_every_lane(mask) ? condition : CreateLogicalAnd(mask, condition);
  }
  llvm::Value* bits(llvm::Value* mask) { return CreateBitCast(mask, getIntNTy(lanes_)); }
  llvm::Value* mask_of(llvm::Value* bits) { return CreateBitCast(bits, no_lane()->getType()); }
  llvm::Value* any(llvm::Value* mask) { return CreateIsNotNull(bits(mask)); }
  llvm::Value* all(llvm::Value* mask) { return CreateICmpEQ(bits(mask), bits(every_lane())); }

  llvm::BasicBlock* new_block(const llvm::Twine& name);
  llvm::AllocaInst* temporary(llvm::Type* type);

  /// Emits both ways, of which the first is expected. Returns their result, if they have one.
  llvm::Value* usually(llvm::Value* condition, llvm::function_ref<llvm::Value*()> fast,
                       llvm::function_ref<llvm::Value*()> slow);

 private:
  unsigned lanes_;
};

/// What each value of the scalar function has become: a base if it is strided, else a wide value.
class WideValues {
 public:
  WideValues(const Shapes& shapes, WideBuilder& builder) : shapes_(shapes), builder_(builder) {}

  void define(const llvm::Value* scalar, llvm::Value* result) { results_[scalar] = result; }
  /// The value in lane 0, even if that lane is dead. `scalar` must be strided.
  llvm::Value* base(llvm::Value* scalar) const;
  llvm::Value* wide(llvm::Value* scalar) const;
  llvm::Value* in_lane(llvm::Value* scalar, llvm::Value* lane) const;

  /// For a guard that is not uniform: the live lanes that have lost their addresses, as bits.
  void define_refused(const llvm::Value* guard, llvm::Value* bits) { refused_[guard] = bits; }
  llvm::Value* refused(const llvm::Value* guard) const { return refused_.at(guard); }

 private:
  const Shapes& shapes_;
  WideBuilder& builder_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> results_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> refused_;
};

}  // namespace weft::spmd
