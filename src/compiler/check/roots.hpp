#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>

namespace weft::check {

/// The pointers that `address` may be derived from, and that are not themselves derived: variables,
/// arguments, what loads and calls give, and the starts of SYCL's local accessors.
llvm::SmallVector<llvm::Value*, 2> origins_of(const llvm::Value* address);
/// Null if there are several.
llvm::Value* only_origin(const llvm::Value* address);

/// Says at run time which of its origins an address has come from.
class Roots {
 public:
  /// A generic pointer, which is there wherever `address` is.
  llvm::Value* of(llvm::Value* address);

 private:
  llvm::DenseMap<llvm::Value*, llvm::Value*> known_;
};

}  // namespace weft::check
