#pragma once

#include "compiler/spmd/lanes.hpp"

/// Between one short vector for each lane, as memory has them, and one wide value for each
/// component.
namespace weft::spmd {

llvm::SmallVector<llvm::Value*, 4> components_of(WideBuilder& builder,
                                                 llvm::ArrayRef<llvm::Value*> pieces);

llvm::SmallVector<llvm::Value*> pieces_of(WideBuilder& builder,
                                          llvm::ArrayRef<llvm::Value*> components);

}  // namespace weft::spmd
