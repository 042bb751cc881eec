#include "compiler/ir/intrinsics.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace weft::ir {

std::optional<Intrinsic> intrinsic_of(const llvm::Function& function) {
  return llvm::StringSwitch<std::optional<Intrinsic>>(function.getName())
      .Case("__weft_global_id", Intrinsic::global_id)
      .Case("__weft_local_id", Intrinsic::local_id)
      .Case("__weft_group_id", Intrinsic::group_id)
      .Case("__weft_global_offset", Intrinsic::global_offset)
      .Case("__weft_local_size", Intrinsic::local_size)
      .Case("__weft_group_count", Intrinsic::group_count)
      .Case("__weft_dimensions", Intrinsic::dimensions)
      .Case("__weft_barrier", Intrinsic::barrier)
      .Case("__weft_print", Intrinsic::print)
      .Case("__weft_barrier_count", Intrinsic::barrier_count)
      .Case("__weft_grid_barrier", Intrinsic::grid_barrier)
      .Case("__weft_is_cooperative", Intrinsic::is_cooperative)
      .Case("__weft_warp_barrier", Intrinsic::warp_barrier)
      .Case("__weft_warp_shuffle", Intrinsic::warp_shuffle)
      .Case("__weft_warp_ballot", Intrinsic::warp_ballot)
      .Case("__weft_warp_match", Intrinsic::warp_match)
      .Case("__weft_warp_active", Intrinsic::warp_active)
      .Case("__weft_allocate", Intrinsic::allocate)
      .Case("__weft_release", Intrinsic::release)
      .Case("__weft_clock", Intrinsic::clock)
      .Case("__weft_pause", Intrinsic::pause)
      .Case("__weft_assert_failed", Intrinsic::assert_failed)
      .Case("__weft_trap", Intrinsic::trap)
      .Default(std::nullopt);
}

std::optional<Intrinsic> intrinsic_called(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  const llvm::Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee ? intrinsic_of(*callee) : std::nullopt;
}

}  // namespace weft::ir
