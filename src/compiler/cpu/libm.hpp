#pragma once

#include <llvm/IR/IRBuilder.h>

#include <string_view>

namespace weft::cpu {

/// Computes the math function `name` lane by lane with the C library, if it is one of the few that
/// have no vector form. Returns null otherwise.
llvm::Value* call_libm(llvm::IRBuilder<>& builder, std::string_view name,
                       llvm::ArrayRef<llvm::Value*> operands);

}  // namespace weft::cpu
