#include "compiler/frontend/sycl/sycl.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/builtins/link_builtins.hpp"
#include "compiler/frontend/cxx.hpp"
#include "compiler/frontend/expand_powers.hpp"
#include "compiler/frontend/sycl/device_pass.hpp"
#include "compiler/frontend/sycl/group_memory.hpp"
#include "compiler/frontend/sycl/kernels.hpp"
#include "compiler/frontend/sycl/restrictions.hpp"
#include "compiler/frontend/sycl/scopes.hpp"
#include "compiler/frontend/sycl/standard_library.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/prune.hpp"

namespace weft::frontend::sycl {
namespace {

using namespace llvm;

/// Clang leaves the host's constructors to the host, but for those of inline variables.
void remove_host_start_up(Module& module) {
  for (const char* name : {"llvm.global_ctors", "llvm.global_dtors"}) {
    if (GlobalVariable* list = module.getNamedGlobal(name)) list->eraseFromParent();
  }
}

/// Every part of a program has its own copy of the libraries' functions, and linking keeps one.
void keep_only(Module& module, bool (*is_wanted)(const Function&)) {
  for (GlobalObject& object : module.global_objects()) {
    auto* function = dyn_cast<Function>(&object);
    if (object.isDeclaration() || object.hasLocalLinkage()) continue;
    if (function && is_wanted(*function)) continue;
    const bool is_own = function && (ir::is_kernel(*function) || ir::is_export(*function));
    object.setLinkage(is_own ? GlobalValue::InternalLinkage : GlobalValue::LinkOnceODRLinkage);
    object.setComdat(nullptr);
  }
  ir::remove_unused(module);
}

/// Returns the errors.
std::string make_kernel_ir_of_sycl(Module& module) {
  for (Function& function : module) restore_scopes(function);
  const std::string errors = adopt_kernels(module);
  separate_group_memory(module);
  remove_host_start_up(module);
  supply_standard_library(module);
  make_kernel_ir_of_cxx(module);
  // SYCL forbids recursion, and Clang trusts that. Weft can run it, but not on that assumption.
  for (Function& function : module) function.removeFnAttr(Attribute::NoRecurse);
  for (GlobalVariable& variable : module.globals()) {
    if (ir::is_local_variable(&variable) && !variable.isDeclaration()) {
      variable.setInitializer(UndefValue::get(variable.getValueType()));
    }
  }
  expand_powers(module);
  builtins::link_builtins(module);
  return errors + broken_restrictions(module);
}

}  // namespace

Parts compile(const image::SyclUnit& unit, LLVMContext& context, std::string& log) {
  Parts parts = {.kernels = run_device_pass(unit, context, log)};
  if (!parts.kernels || parts.kernels->empty()) return parts;
  if (unit.is_only_for_gpus) parts.kernels->setModuleFlag(Module::Max, ir::only_gpus_flag, 1U);
  if (const std::string errors = make_kernel_ir_of_sycl(*parts.kernels); !errors.empty()) {
    log += errors;
    return {};
  }
  for (Function& function : *parts.kernels) {
    function.removeFnAttr(library_attribute);
    function.removeFnAttr(try_attribute);
  }
  if (any_of(*parts.kernels, ir::is_export)) {
    parts.exports = CloneModule(*parts.kernels);
    keep_only(*parts.exports, ir::is_export);
  }
  keep_only(*parts.kernels, ir::is_kernel);
  return parts;
}

void list_externals(const Module& module, image::Image& image) {
  for (const Function& function : module) {
    if (ir::is_export(function)) {
      image.exports.push_back(function.getName().str());
      append_range(image.constants, constants_read_by(function));
    } else if (function.isDeclaration() && function.hasFnAttribute(ir::external_attribute)) {
      image.imports.push_back(function.getName().str());
    }
  }
}

}  // namespace weft::frontend::sycl
