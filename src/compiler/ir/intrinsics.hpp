#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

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

inline bool has_kernel_with(llvm::StringRef attribute, const llvm::Module& module) {
  return llvm::any_of(module,
                      [&](const llvm::Function& each) { return each.hasFnAttribute(attribute); });
}

/// Marks a kernel that follows CUDA's model. Its grid has no offset, its work-items may wait for
/// each other, and a warp's volatile accesses to local memory happen in step.
inline constexpr llvm::StringLiteral warps_attribute = "weft-warps";

/// Marks a kernel that follows SYCL's model, as does OpenCL C that uses sub-groups. Its grid is
/// OpenCL's. Its pointers are generic, its work-items may wait for each other, and its sub-groups
/// are warps.
inline constexpr llvm::StringLiteral sub_groups_attribute = "weft-sub-groups";

/// Marks such a kernel if each group has one work-item, which loops over the logical ones.
inline constexpr llvm::StringLiteral hierarchical_attribute = "weft-hierarchical";

/// Marks a function that is declared SYCL_EXTERNAL.
inline constexpr llvm::StringLiteral external_attribute = "weft-external";

/// Other files have their own copies of one that is inline.
inline bool is_export(const llvm::Function& function) {
  return function.hasFnAttribute(external_attribute) && !function.isDeclaration() &&
         !function.isDiscardableIfUnused();
}

/// The scopes of atomics and fences, besides LLVM's own.
inline constexpr llvm::StringLiteral group_scope = "block";
inline constexpr llvm::StringLiteral device_scope = "device";

/// Marks a variable that the host can name. Its value is "device", "constant" or "managed".
inline constexpr llvm::StringLiteral variable_attribute = "weft-variable";

inline constexpr unsigned generic_space = 0;
inline constexpr unsigned global_space = 1;
inline constexpr unsigned local_space = 3;
inline constexpr unsigned constant_space = 4;
/// Only `pointer` and `space_of` name it. A private variable is in the generic space.
inline constexpr unsigned private_space = 5;

/// Those that are only declared all start at one address, and the launch gives their size.
inline bool is_local_variable(const llvm::Value* value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(value);
  return variable && variable->getAddressSpace() == local_space;
}

/// Weft's headers keep their scratch memory in the namespace `__weft`.
inline bool belongs_to_library(const llvm::GlobalVariable& variable) {
  return variable.getName().starts_with("_ZN6__weft") ||
         variable.getName().starts_with("_ZZN6__weft");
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

  barrier_count,  ///< i32 (i32 vote): a barrier that counts the votes that are not 0.
  grid_barrier,   ///< void (): a barrier for all groups. It fails a launch that is not cooperative.
  is_cooperative,  ///< i32 ()

  // A warp is 32 work-items that follow each other in their group, with x fastest. These wait for
  // the living lanes in `mask`, order their memory, and then work on those lanes alone.
  warp_barrier,  ///< void (i32 mask)
  warp_shuffle,  ///< i32 (i32 mask, i32 value, i32 lane): that lane's value, for `lane` modulo 32.
  warp_ballot,   ///< i32 (i32 mask, i32 vote): the lanes whose votes are not 0.
  warp_match,    ///< i32 (i32 mask, i32 value): the lanes that have the same value.
  warp_active,   ///< i32 (): the lanes that are here together.

  allocate,  ///< ptr (i64 bytes): from the device's heap, aligned to 16, or null.
  release,   ///< void (ptr)
  clock,     ///< i64 (): ticks of the device, which never go back. A CPU's are nanoseconds.
  pause,     ///< void (i32 nanoseconds): lets others run, for at most about that long.
  /// void (ptr expression, ptr file, i32 line, ptr function): reports it, and fails the launch.
  /// It returns, and `trap` should follow.
  assert_failed,
  trap,   ///< void (): fails the launch, and does not return.
  yield,  ///< void (): lets the group's other work-items run, as a loop that waits for them must.

  // What PTX needs besides.
  exit,  ///< void (): ends the work-item, from any function.
  /// ptr (i64 address, i32 constant space): a generic pointer. In local, constant and private
  /// memory, the low half of the address is enough.
  pointer,
  space_of,             ///< i32 (ptr): the space that it leads to, which is never the generic one.
  dynamic_local_bytes,  ///< i32 (): of the local variables that have no size.
  grid_workspace,  ///< i64 (): the address of 8 bytes that start as 0, in a cooperative launch.

  launch,  ///< ptr (): the image::CpuLaunch. Only the CPU's checks use it, and no image holds it.

  piece,  ///< i64 (i32 offset): the word of the launch's image::GridPiece at that offset.

  // image/texture.hpp has the numbers that these take. A texture is an i64, and a texel <4 x i32>
  // with red first: the bits of floats, unless its form says integers. A layer is clamped. Each
  // back end starts by linking their code: see builtins/link_textures.hpp.
  texture_sample,  ///< texel (texture, i32 form, i32 sampler, float x, y and z, i32 layer)
  texture_fetch,   ///< texel (texture, i32 form, i32 sampler, i32 x, y and z, i32 layer)
  /// texel (texture, i32 form, float x and y, i32 channel): that channel of the four texels that a
  /// linear filter would blend, from the last row's first against the clock.
  texture_gather,
  texture_store,  ///< void (texture, i32 form, i32 x, y and plane, texel): nothing if outside.
  texture_query,  ///< i32 (texture, i32 query)
  /// <4 x i32> (texture, i32 form, i32 boundary, i32 bytes, i32 x, y and plane): that many raw
  /// bytes, from byte `x` of a row. Both numbers are multiples of a power of two up to 16.
  surface_load,
  surface_store,  ///< void (the same, <4 x i32>)

  // No back end sees these two. See specialise.hpp.
  architecture,  ///< i32 (): the compute capability of the target, or 0 for a CPU.
  specialise,  ///< void (ptr key, ptr value, i64 bytes): overwrites the value, if it is given one.
};

constexpr bool is_group_collective(Intrinsic intrinsic) {
  return intrinsic == Intrinsic::barrier || intrinsic == Intrinsic::barrier_count ||
         intrinsic == Intrinsic::grid_barrier;
}

constexpr bool is_for_textures(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::texture_sample && intrinsic <= Intrinsic::surface_store;
}

constexpr bool is_warp_collective(Intrinsic intrinsic) {
  return intrinsic >= Intrinsic::warp_barrier && intrinsic <= Intrinsic::warp_active;
}

/// Other work-items may run, and change memory, before it returns.
constexpr bool suspends(Intrinsic intrinsic) {
  return is_group_collective(intrinsic) || is_warp_collective(intrinsic) ||
         intrinsic == Intrinsic::yield;
}

std::optional<Intrinsic> intrinsic_of(const llvm::Function& function);
/// Its declaration, or null.
llvm::Function* find_intrinsic(const llvm::Module& module, Intrinsic intrinsic);
/// The intrinsic that `value` calls, if it is such a call.
std::optional<Intrinsic> intrinsic_called(const llvm::Value& value);

bool suspends(const llvm::Instruction& instruction);

/// Whether its own body has an intrinsic that suspends.
bool may_suspend(const llvm::Function& function);

/// Whether it calls a collective of the whole group.
bool is_barrier(const llvm::Instruction& instruction);

/// For an intrinsic without parameters.
llvm::CallInst* call_intrinsic(llvm::IRBuilderBase& builder, Intrinsic intrinsic);
llvm::CallInst* call_intrinsic(llvm::IRBuilderBase& builder, Intrinsic intrinsic,
                               llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);

/// `__weft_math_NAME_f32` and `_f64` are pure functions whose operands and result all have that
/// type. They stay opaque until code generation. Widening appends `.vN` for a call on N lanes.
inline constexpr llvm::StringLiteral math_prefix = "__weft_math_";

inline bool is_math(const llvm::Function& function) {
  return function.getName().starts_with(math_prefix);
}

}  // namespace weft::ir
