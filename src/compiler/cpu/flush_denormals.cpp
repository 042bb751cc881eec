#include "compiler/cpu/flush_denormals.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsAArch64.h>
#include <llvm/IR/IntrinsicsX86.h>

#include "compiler/ir/flags.hpp"

namespace weft::cpu {
namespace {

constexpr std::uint32_t x86_flush_inputs_and_results = 0x8040;
constexpr std::uint32_t arm_flush_to_zero = 1U << 24;

}  // namespace

void flush_denormals_if_allowed(llvm::Function& entry) {
  const llvm::Module& module = *entry.getParent();
  if (!ir::has_flag(module, ir::flush_denormals_flag)) return;

  llvm::IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
  const bool is_x86 = module.getTargetTriple().isX86();
  // x86 moves its control register through memory.
  llvm::Value* slot = is_x86 ? builder.CreateAlloca(builder.getInt32Ty()) : nullptr;
  const auto get_mode = [&]() -> llvm::Value* {
    if (!is_x86) return builder.CreateIntrinsic(llvm::Intrinsic::aarch64_get_fpcr, {});
    builder.CreateIntrinsic(llvm::Intrinsic::x86_sse_stmxcsr, {slot});
    return builder.CreateLoad(builder.getInt32Ty(), slot);
  };
  const auto set_mode = [&](llvm::Value* mode) {
    if (!is_x86) return builder.CreateIntrinsic(llvm::Intrinsic::aarch64_set_fpcr, {mode});
    builder.CreateStore(mode, slot);
    return builder.CreateIntrinsic(llvm::Intrinsic::x86_sse_ldmxcsr, {slot});
  };

  llvm::Value* saved = get_mode();
  set_mode(builder.CreateOr(saved, is_x86 ? x86_flush_inputs_and_results : arm_flush_to_zero));
  for (llvm::BasicBlock& block : entry) {
    if (!isa<llvm::ReturnInst>(block.getTerminator())) continue;
    builder.SetInsertPoint(block.getTerminator());
    set_mode(saved);
  }
}

}  // namespace weft::cpu
