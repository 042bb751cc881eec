#include "compiler/frontend/complete_program.hpp"

#include <fmt/core.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "compiler/builtins/link_builtins.hpp"
#include "compiler/frontend/expand_powers.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend {
namespace {

/// Private linkage also keeps a user's `memcpy` or `floorf` from answering the back end's calls.
void keep_only_kernels_visible(llvm::Module& module) {
  for (llvm::GlobalValue& value : module.global_values()) {
    const auto* function = dyn_cast<llvm::Function>(&value);
    if (value.isDeclaration() || value.hasAppendingLinkage()) continue;
    if (function != nullptr && ir::is_kernel(*function)) continue;
    value.setLinkage(llvm::GlobalValue::PrivateLinkage);
  }
}

void remove_unused(llvm::Module& module) {
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

std::string error_at(const llvm::Value& place, std::string_view message) {
  const auto* instruction = dyn_cast<llvm::Instruction>(&place);
  const llvm::DILocation* line = instruction ? instruction->getDebugLoc().get() : nullptr;
  if (line == nullptr) return fmt::format("error: {}\n", message);
  return fmt::format("{}:{}:{}: error: {}\n", line->getFilename().str(), line->getLine(),
                     line->getColumn(), message);
}

std::string undefined_symbols(const llvm::Module& module) {
  std::string errors;
  for (const llvm::GlobalValue& value : module.global_values()) {
    if (!value.isDeclaration() || value.use_empty()) continue;
    const auto* function = dyn_cast<llvm::Function>(&value);
    if (function != nullptr && ((function->isIntrinsic() && !function->isTargetIntrinsic()) ||
                                ir::is_math(*function) || ir::intrinsic_of(*function))) {
      continue;
    }
    llvm::StringRef symbol = value.getName();
    symbol.consume_front("__clang_ocl_kern_imp_");  // The body of a kernel that another calls.
    errors += error_at(**value.user_begin(),
                       fmt::format("undefined {} '{}'", function ? "function" : "variable",
                                   llvm::demangle(symbol)));
  }
  return errors;
}

/// Only images have an access qualifier.
bool takes_image(const llvm::Function& kernel) {
  const llvm::MDNode* qualifiers = kernel.getMetadata("kernel_arg_access_qual");
  return qualifiers != nullptr && any_of(qualifiers->operands(), [](const llvm::MDOperand& access) {
           return !access.equalsStr("none");
         });
}

std::string unsupported_constructs(const llvm::Module& module) {
  std::string errors;
  if (!module.getModuleInlineAsm().empty()) errors = "error: inline assembly is not supported\n";
  for (const llvm::Function& function : module) {
    if (ir::is_kernel(function) && takes_image(function)) {
      errors += fmt::format("error: kernel '{}' takes an image, and images are not supported\n",
                            function.getName().str());
    }
    for (const llvm::Instruction& instruction : instructions(function)) {
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr && call->isInlineAsm()) {
        errors += error_at(*call, "inline assembly is not supported");
      } else if (call != nullptr && call->getCalledFunction() == nullptr) {
        errors += error_at(*call, fmt::format("this call does not match the definition of '{}'",
                                              llvm::demangle(call->getCalledOperand()->getName())));
      }
    }
  }
  return errors;
}

}  // namespace

std::string complete_program(llvm::Module& module) {
  keep_only_kernels_visible(module);
  expand_powers(module);
  remove_unused(module);
  builtins::link_builtins(module);
  keep_only_kernels_visible(module);
  return undefined_symbols(module) + unsupported_constructs(module);
}

}  // namespace weft::frontend
