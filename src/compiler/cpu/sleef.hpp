#pragma once

#include <llvm/IR/IRBuilder.h>

#include <string_view>

#include "image/cpu_target.hpp"

namespace weft::cpu {

constexpr bool has_fma(image::CpuTarget target) {
  return target != image::CpuTarget::sse2 && target != image::CpuTarget::sse4;
}

/// Calls SLEEF's form of the math function `name` on operands that fill one register each.
llvm::Value* call_sleef(llvm::IRBuilder<>& builder, std::string_view name, image::CpuTarget target,
                        llvm::ArrayRef<llvm::Value*> operands);

}  // namespace weft::cpu
