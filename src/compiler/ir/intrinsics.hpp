#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>

#include <cstdint>
#include <optional>

/// Kernel IR is LLVM IR plus what this file names. Stored images hold these names, so a name keeps
/// its meaning for good.
namespace weft::ir {

/// The function attribute that marks a kernel. Kernels are never called.
inline constexpr llvm::StringLiteral kernel_attribute = "weft-kernel";

inline bool is_kernel(const llvm::Function& function) {
  return function.hasFnAttribute(kernel_attribute);
}

inline constexpr unsigned global_space = 1;
inline constexpr unsigned local_space = 3;
inline constexpr unsigned constant_space = 4;

inline bool is_local_variable(const llvm::Value* value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
  return variable && variable->getAddressSpace() == local_space;
}

/// Each is a call of `__weft_` and its name. A dimension is any i32: past the third, ids and
/// offsets are 0 and sizes are 1.
enum class Intrinsic : std::uint8_t {
  global_id,      ///< i64 (dimension)
  local_id,       ///< i64 (dimension)
  group_id,       ///< i64 (dimension)
  global_offset,  ///< i64 (dimension)
  local_size,     ///< i64 (dimension)
  group_count,    ///< i64 (dimension)
  dimensions,     ///< i32 ()
  barrier,        ///< void (): waits for the group's living work-items and orders their memory.
  print,          ///< i32 (ptr format, ptr packed arguments, i32 their size in bytes)
};

std::optional<Intrinsic> intrinsic_of(const llvm::Function& function);
/// The intrinsic that `value` calls, if it is such a call.
std::optional<Intrinsic> intrinsic_called(const llvm::Value& value);

/// `__weft_math_NAME_f32` and `_f64` are pure functions whose operands and result all have that
/// type. They stay opaque until code generation. Widening appends `.vN` for a call on N lanes.
inline constexpr llvm::StringLiteral math_prefix = "__weft_math_";

inline bool is_math(const llvm::Function& function) {
  return function.getName().starts_with(math_prefix);
}

}  // namespace weft::ir
