#include "compiler/frontend/gpu_limits.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>

#include "base/demangle.hpp"
#include "compiler/frontend/errors.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend {
namespace {

constexpr std::uint64_t most_shared_bytes = 48 << 10;
constexpr std::uint64_t most_constant_bytes = 64 << 10;
constexpr std::uint64_t most_argument_bytes = 32764;

std::uint64_t size_of(const llvm::GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

/// For each function, the shared variables that it or anything that it calls may use.
llvm::DenseMap<const llvm::Value*, std::uint64_t> shared_bytes_of(const llvm::Module& module) {
  llvm::DenseMap<const llvm::Value*, std::uint64_t> bytes;
  for (const llvm::GlobalVariable& variable : module.globals()) {
    if (!ir::is_local_variable(&variable) || variable.isDeclaration() ||
        ir::belongs_to_library(variable))
      continue;
    llvm::SetVector<const llvm::Value*> reached;
    reached.insert(&variable);
    for (std::size_t next = 0; next < reached.size(); ++next) {
      bytes[reached[next]] += size_of(variable);
      for (const llvm::User* user : reached[next]->users()) {
        const auto* instruction = dyn_cast<llvm::Instruction>(user);
        reached.insert(instruction ? instruction->getFunction() : user);
      }
    }
  }
  return bytes;
}

std::string too_much_constant_memory(const llvm::Module& module, const image::Image& image) {
  std::uint64_t total = 0;
  for (const image::Variable& variable : image.variables) {
    const llvm::GlobalVariable& global = *module.getNamedGlobal(variable.name);
    // One without a user is most often the host's copy of a `const` table, which may be any size.
    if (variable.kind != image::VariableKind::constant || global.use_empty()) continue;
    total += variable.bytes;
    if (total > most_constant_bytes) {
      return error_at(global, fmt::format("'{}' takes constant memory to {} bytes, and the limit "
                                          "is {}. Make it __device__",
                                          demangle(variable.name), total, most_constant_bytes));
    }
  }
  return {};
}

}  // namespace

std::string exceeded_gpu_limits(const llvm::Module& module, const image::Image& image) {
  std::string errors = too_much_constant_memory(module, image);
  const auto shared_bytes = shared_bytes_of(module);
  for (const image::Kernel& kernel : image.kernels) {
    const llvm::Function& function = *module.getFunction(kernel.name);
    const auto check = [&](std::uint64_t bytes, std::uint64_t limit, const char* what,
                           const char* remedy) {
      if (bytes <= limit) return;
      errors +=
          error_at(function, fmt::format("kernel '{}' has {} bytes of {}, and the limit is {}. {}",
                                         demangle(kernel.name), bytes, what, limit, remedy));
    };
    check(shared_bytes.lookup(&function), most_shared_bytes, "static shared memory",
          "Dynamic shared memory may be larger");
    check(kernel.argument_bytes, most_argument_bytes, "parameters", "Pass a pointer to them");
  }
  return errors;
}

}  // namespace weft::frontend
