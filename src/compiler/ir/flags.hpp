#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

/// What kernel IR remembers of a build's options. As in intrinsics.hpp, a name keeps its meaning.
namespace weft::ir {

/// The module flag of a program whose code keeps its source lines.
inline constexpr llvm::StringLiteral keep_lines_flag = "weft-keep-lines";

/// The module flag of a program whose code for a CPU is for a debugger, and so is not optimised.
inline constexpr llvm::StringLiteral for_debugger_flag = "weft-for-debugger";

/// The module flag of a program that was built with -cl-denorms-are-zero.
inline constexpr llvm::StringLiteral flush_denormals_flag = "weft-flush-denormals";

/// The module flag of a source that only GPUs will run.
inline constexpr llvm::StringLiteral only_gpus_flag = "weft-only-gpus";

/// The module flag of an OpenCL program whose grids may end with partial groups.
inline constexpr llvm::StringLiteral partial_groups_flag = "weft-partial-groups";

/// The module flag of an OpenCL program that may have generic pointers.
inline constexpr llvm::StringLiteral generic_pointers_flag = "weft-generic-pointers";

inline bool has_flag(const llvm::Module& module, llvm::StringRef flag) {
  const auto* value = llvm::mdconst::extract_or_null<llvm::ConstantInt>(module.getModuleFlag(flag));
  return value != nullptr && !value->isZero();
}

}  // namespace weft::ir
