#pragma once

#include <llvm/IR/IRBuilder.h>

#include <string_view>

#include "image/cpu_target.hpp"

namespace weft::cpu {

constexpr bool has_fma(image::CpuTarget target) {
  return target != image::CpuTarget::sse2 && target != image::CpuTarget::sse4;
}

/// Computes the math function `name` of operands that fill one register each, without a call,
/// which would spill every other register. Returns null if `name` has no such form.
llvm::Value* emit_inline_math(llvm::IRBuilder<>& builder, std::string_view name,
                              image::CpuTarget target, llvm::ArrayRef<llvm::Value*> operands);

}  // namespace weft::cpu
