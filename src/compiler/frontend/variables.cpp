#include "compiler/frontend/variables.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>

#include "base/demangle.hpp"
#include "compiler/frontend/cxx.hpp"
#include "compiler/frontend/errors.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend {
namespace {

using namespace llvm;

/// In relocatable code, Clang renames a static variable when it finds that the host uses it. Any
/// device code that came before is left with a declaration of the old name.
void reunite_static_variables(Module& module) {
  SmallVector<GlobalVariable*> stale;
  for (GlobalVariable& variable : module.globals()) {
    const auto [name, hash] = variable.getName().rsplit("__static__");
    GlobalVariable* old = hash.empty() ? nullptr : module.getNamedGlobal(name);
    if (old == nullptr || !old->isDeclaration()) continue;
    old->replaceAllUsesWith(&variable);
    stale.push_back(old);
  }
  for (GlobalVariable* old : stale) old->eraseFromParent();
}

SmallPtrSet<const Value*, 8> managed_variables(const Module& module) {
  SmallPtrSet<const Value*, 8> managed;
  for (const Annotation& annotation : annotations_of(module)) {
    if (annotation.text == "weft.managed") managed.insert(annotation.subject);
  }
  return managed;
}

/// Clang brings the host's own `const` variables to the device, in case it wants them. Those that
/// lead to kernels or to the host's other symbols must go when nothing does.
bool holds_host_address(const GlobalVariable& variable) {
  SetVector<const Value*> parts;
  parts.insert(&variable);
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const auto* global = dyn_cast<GlobalValue>(parts[next]);
    const auto* function = dyn_cast<Function>(parts[next]);
    if (global != nullptr && global->isDeclaration()) return true;
    if (function != nullptr && function->getCallingConv() == CallingConv::PTX_Kernel) return true;
    if (function == nullptr) parts.insert_range(cast<User>(parts[next])->operand_values());
  }
  return false;
}

void mark(GlobalVariable& variable, StringRef kind) {
  variable.addAttribute(ir::variable_attribute, kind);
  variable.setConstant(false);
  variable.setExternallyInitialized(true);
  variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  // The host may be its only user, and the linker drops a `linkonce` that has none.
  if (variable.hasLinkOnceLinkage()) variable.setLinkage(GlobalValue::WeakODRLinkage);
}

/// The host reads a `const` variable through a copy, so that kernels can still fold its values.
void show_copy_of(GlobalVariable& variable) {
  auto* copy = new GlobalVariable(*variable.getParent(), variable.getValueType(), false,
                                  GlobalValue::ExternalLinkage, variable.getInitializer(), "",
                                  nullptr, {}, variable.getAddressSpace());
  copy->setAlignment(variable.getAlign());
  copy->takeName(&variable);
  variable.setName(copy->getName() + ".folded");
  variable.setLinkage(GlobalValue::PrivateLinkage);
  mark(*copy, "constant");
}

/// Writes `value` at `offset`, and leaves out trailing zeros. Returns false if it has an address.
bool write_bytes(const Constant& value, std::uint64_t offset, const DataLayout& layout,
                 std::string& bytes) {
  if (value.isNullValue() || isa<UndefValue>(value)) return true;
  const auto write = [&](StringRef data) {
    bytes.resize(offset);
    bytes += data;
    return true;
  };
  const auto write_number = [&](const APInt& number) {
    return write({reinterpret_cast<const char*>(number.getRawData()),
                  layout.getTypeStoreSize(value.getType())});
  };
  if (const auto* data = dyn_cast<ConstantDataSequential>(&value)) {
    return write(data->getRawDataValues());
  }
  if (const auto* number = dyn_cast<ConstantInt>(&value)) return write_number(number->getValue());
  if (const auto* number = dyn_cast<ConstantFP>(&value)) {
    return write_number(number->getValue().bitcastToAPInt());
  }
  if (!isa<ConstantAggregate>(value)) return false;
  auto* record = dyn_cast<StructType>(value.getType());
  return all_of(value.operands(), [&](const Use& part) {
    const unsigned index = part.getOperandNo();
    const std::uint64_t start = record ? layout.getStructLayout(record)->getElementOffset(index)
                                       : layout.getTypeAllocSize(part->getType()) * index;
    return write_bytes(*cast<Constant>(part), offset + start, layout, bytes);
  });
}

}  // namespace

void mark_variables(llvm::Module& module, bool is_whole_program) {
  reunite_static_variables(module);
  const auto managed = managed_variables(module);
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) {
    if (variable->isDeclaration()) continue;
    const bool is_constant = variable->getAddressSpace() == ir::constant_space;
    if (is_constant && holds_host_address(*variable)) continue;
    // Clang says this of just those that the host may write.
    if (variable->isExternallyInitialized()) {
      mark(*variable, managed.contains(variable) ? "managed" : is_constant ? "constant" : "device");
    } else if (is_constant && is_whole_program && !variable->getName().starts_with("_ZZ")) {
      show_copy_of(*variable);
    }
  }
}

bool is_marked_variable(const llvm::Value& value) {
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  return variable != nullptr && variable->hasAttribute(ir::variable_attribute);
}

std::uint64_t count_global_bytes(const llvm::Module& module) {
  std::uint64_t bytes = 0;
  for (const GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == ir::global_space && !variable.isDeclaration()) {
      bytes += module.getDataLayout().getTypeAllocSize(variable.getValueType());
    }
  }
  return bytes;
}

std::vector<image::Variable> describe_variables(const llvm::Module& module, std::string& errors) {
  const DataLayout& layout = module.getDataLayout();
  std::vector<image::Variable> variables;
  for (const GlobalVariable& global : module.globals()) {
    if (!is_marked_variable(global)) continue;
    const StringRef kind = global.getAttribute(ir::variable_attribute).getValueAsString();
    image::Variable& variable = variables.emplace_back();
    variable.name = global.getName();
    variable.bytes = layout.getTypeAllocSize(global.getValueType());
    if (kind == "constant") variable.kind = image::VariableKind::constant;
    if (kind != "managed") continue;
    variable.kind = image::VariableKind::managed;
    if (!write_bytes(*global.getInitializer(), 0, layout, variable.initial)) {
      errors += error_at(global, fmt::format("managed variable '{}' starts with an address, which "
                                             "is not supported. Assign it when the program runs",
                                             demangle(variable.name)));
    }
  }
  return variables;
}

}  // namespace weft::frontend
