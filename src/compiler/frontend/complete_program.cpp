#include "compiler/frontend/complete_program.hpp"

#include <fmt/core.h>
#include <llvm/IR/InstIterator.h>

#include "base/demangle.hpp"
#include "compiler/builtins/link_builtins.hpp"
#include "compiler/frontend/cuda.hpp"
#include "compiler/frontend/errors.hpp"
#include "compiler/frontend/expand_powers.hpp"
#include "compiler/frontend/opencl_model.hpp"
#include "compiler/frontend/variables.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/prune.hpp"

namespace weft::frontend {
namespace {

/// Private linkage also keeps a user's `memcpy` or `floorf` from answering the back end's calls.
void hide_from_the_host(llvm::Module& module) {
  for (llvm::GlobalValue& value : module.global_values()) {
    const auto* function = dyn_cast<llvm::Function>(&value);
    if (value.isDeclaration() || value.hasAppendingLinkage()) continue;
    const bool is_named = function ? ir::is_kernel(*function) : is_marked_variable(value);
    value.setLinkage(is_named ? llvm::GlobalValue::ExternalLinkage
                              : llvm::GlobalValue::PrivateLinkage);
  }
}

bool may_stay_undefined(const llvm::GlobalValue& value) {
  const auto* function = dyn_cast<llvm::Function>(&value);
  if (function == nullptr) return ir::is_local_variable(&value);
  return function->isIntrinsic() || ir::is_math(*function) || ir::intrinsic_of(*function);
}

std::string undefined_symbols(const llvm::Module& module) {
  std::string errors;
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration() || value.use_empty() || may_stay_undefined(value)) continue;
    llvm::StringRef symbol = value.getName();
    symbol.consume_front("__clang_ocl_kern_imp_");  // The body of a kernel that another calls.
    errors += error_at_use_of(
        value, fmt::format("undefined {} '{}'",
                           isa<llvm::Function>(value) ? "function" : "variable", demangle(symbol)));
  }
  return errors;
}

std::string unsupported_call(const llvm::CallBase& call, bool is_cuda) {
  if (call.isInlineAsm() && !is_cuda)
    return error_at(call, "inline assembly is not supported, except in CUDA");
  const auto* callee = dyn_cast<llvm::Function>(call.getCalledOperand());
  if (callee == nullptr) return {};
  if (callee != call.getCalledFunction()) {
    return error_at(call, fmt::format("this call does not match the definition of '{}'",
                                      demangle(callee->getName())));
  }
  if (callee->isDeclaration() && callee->getName().starts_with("_Z16cudaLaunchDevice")) {
    return error_at(call, "device-side launches are not supported");
  }
  if (callee->isTargetIntrinsic()) {
    return error_at(call, fmt::format("the GPU's built-in function '{}' is not supported",
                                      callee->getName().str()));
  }
  return {};
}

std::string unsupported_kernels(const llvm::Module& module) {
  std::string errors;
  for (const llvm::Function& kernel : module) {
    if (!ir::is_kernel(kernel)) continue;
    const std::string name = demangle(kernel.getName());
    kernel.removeDeadConstantUsers();
    if (!kernel.use_empty()) {
      errors += error_at_use_of(
          kernel,
          fmt::format("device code uses kernel '{}', and device-side launches are not supported",
                      name));
    }
  }
  return errors;
}

}  // namespace

std::string unsupported_constructs(llvm::Module& module) {
  ir::remove_unused(module);
  std::string errors;
  if (!module.getModuleInlineAsm().empty())
    errors = "error: assembly outside a function is not supported\n";
  if (ir::has_flag(module, ir::only_gpus_flag)) return errors;
  const bool is_cuda = compute_capability_of(module) != 0;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : instructions(function)) {
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr) errors += unsupported_call(*call, is_cuda);
    }
  }
  return errors;
}

std::string complete_program(llvm::Module& module) {
  hide_from_the_host(module);
  expand_powers(module);
  ir::remove_unused(module);
  bind_opencl_model(module);
  builtins::link_builtins(module);
  hide_from_the_host(module);
  const std::string unsupported = unsupported_constructs(module);
  return undefined_symbols(module) + unsupported + unsupported_kernels(module);
}

}  // namespace weft::frontend
