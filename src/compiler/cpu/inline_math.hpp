#pragma once

#include <llvm/IR/IRBuilder.h>

#include <string_view>

#include "image/cpu_target.hpp"

namespace weft::cpu {

/// Computes the math function `name` of operands that fill one register each, without a call,
/// which would spill every other register. Returns null if `name` has no such form.
/// The builder must stand before an instruction, and may end up in a new block.
llvm::Value* emit_inline_math(llvm::IRBuilder<>& builder, std::string_view name,
                              image::CpuTarget target, llvm::ArrayRef<llvm::Value*> operands);

}  // namespace weft::cpu
