#pragma once

#include <llvm/IR/IRBuilder.h>

/// One way to take short vectors, arrays and structs apart and to put them together.
namespace weft::spmd {

inline bool has_parts(const llvm::Type* type) {
  return type->isVectorTy() || type->isAggregateType();
}

inline unsigned part_count(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    return vector->getNumElements();
  }
  if (type->isArrayTy()) return type->getArrayNumElements();
  return type->isStructTy() ? type->getStructNumElements() : 0;
}

inline llvm::Type* part_type(const llvm::Type* type, unsigned index) {
  return type->getContainedType(type->isStructTy() ? index : 0);
}

inline llvm::Value* get_part(llvm::IRBuilderBase& builder, llvm::Value* whole, unsigned index) {
  return whole->getType()->isVectorTy() ? builder.CreateExtractElement(whole, index)
                                        : builder.CreateExtractValue(whole, index);
}

inline llvm::Value* make_from_parts(llvm::IRBuilderBase& builder, llvm::Type* type,
                                    llvm::function_ref<llvm::Value*(unsigned)> make_part) {
  llvm::Value* whole = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < part_count(type); ++i) {
    llvm::Value* part = make_part(i);
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part, i)
                               : builder.CreateInsertValue(whole, part, i);
  }
  return whole;
}

}  // namespace weft::spmd
