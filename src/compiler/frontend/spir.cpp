#include "compiler/frontend/spir.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <regex>

#include "base/error.hpp"
#include "compiler/builtins/link_builtins.hpp"
#include "compiler/ir/bitcode.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/retype.hpp"

namespace weft::frontend {

using namespace llvm;

namespace {

constexpr unsigned spir_constant_space = 2;
constexpr unsigned spir_generic_space = 4;

void move_space(Module& module, unsigned from, unsigned to) {
  const auto moved = [&](unsigned space) { return space == from ? to : space; };
  ir::change_address_spaces(module, moved, [&](const GlobalVariable& variable) {
    return moved(variable.getAddressSpace());
  });
}

void use_plain_calls(Function& function) {
  const bool is_kernel = function.getCallingConv() == CallingConv::SPIR_KERNEL;
  function.setCallingConv(is_kernel ? CallingConv::PTX_Kernel : CallingConv::C);
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallInst>(&instruction)) call->setCallingConv(CallingConv::C);
  }
}

/// A kernel may be called like any function, and in kernel IR none is.
void part_from_callers(Function& kernel) {
  if (kernel.use_empty()) return;
  ValueToValueMapTy copies;
  Function* body = CloneFunction(&kernel, copies);
  body->setCallingConv(CallingConv::C);
  body->setLinkage(GlobalValue::InternalLinkage);
  kernel.replaceAllUsesWith(body);
}

/// A symbol spells out its pointers' spaces, in a way that only its demangled form lets one change.
void name_as_builtin(Function& function) {
  std::string signature = builtins::signature_of(function.getName());
  signature = std::regex_replace(signature, std::regex(" AS4"), "");
  signature = std::regex_replace(signature, std::regex(" AS2"), " AS4");
  const std::string symbol =
      builtins::find_builtin(function.getName(), signature, function.getContext());
  if (symbol.empty() || symbol == function.getName()) return;
  if (Function* twin = function.getParent()->getFunction(symbol)) {
    function.replaceAllUsesWith(twin);
    function.eraseFromParent();
  } else {
    function.setName(symbol);
  }
}

}  // namespace

std::unique_ptr<Module> read_spir(std::string_view bitcode, const Options& options,
                                  LLVMContext& context) {
  std::unique_ptr<Module> module = ir::read_bitcode(bitcode, context);
  if (module->getTargetTriple().getArch() != Triple::spir64) {
    fail(Cause::invalid_image, "the SPIR-V module does not have 64-bit addresses");
  }
  module->setTargetTriple(Triple("nvptx64-nvidia-cuda"));
  module->setDataLayout(module->getTargetTriple().computeDataLayout());
  move_space(*module, spir_generic_space, ir::generic_space);
  move_space(*module, spir_constant_space, ir::constant_space);
  for (Function& function : make_early_inc_range(*module)) {
    use_plain_calls(function);
    if (function.isDeclaration() && function.getName().starts_with("_Z")) name_as_builtin(function);
  }
  for (Function& function : *module) {
    if (function.isDeclaration()) continue;
    if (function.getCallingConv() == CallingConv::PTX_Kernel) part_from_callers(function);
    for (const StringRef option : options.gpu_options) {
      const auto [name, value] = option.split('=');
      function.addFnAttr(name, value);
    }
  }
  return module;
}

}  // namespace weft::frontend
