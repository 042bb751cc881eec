#include "compiler/builtins/link_builtins.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include <map>
#include <regex>

#include "base/demangle.hpp"
#include "base/error.hpp"
#include "compiler/builtins/archive.hpp"
#include "compiler/builtins/bind_coordinates.hpp"
#include "compiler/builtins/gpu_math.hpp"
#include "compiler/embed.hpp"
#include "compiler/ir/intrinsics.hpp"

WEFT_EMBED_FILE(builtins_archive, WEFT_BUILTINS_ARCHIVE)
WEFT_EMBED_FILE(gpu_archive, WEFT_GPU_ARCHIVE)

namespace weft::builtins {
namespace {

llvm::StringMap<llvm::StringRef> read_index(llvm::StringRef archive) {
  const auto [index, modules] = archive.split("\n\n");
  llvm::StringMap<llvm::StringRef> families;
  std::size_t offset = 0;
  for (const llvm::StringRef line : llvm::split(index, '\n')) {
    const auto [family, digits] = line.split(' ');
    std::size_t size = 0;
    digits.getAsInteger(10, size);
    families[family] = modules.substr(offset, size);
    offset += size;
  }
  return families;
}

/// Leaves only a declaration of `function` if there is a `replacement` that fits its calls.
void give_way(llvm::Function& function, const llvm::Function* replacement) {
  if (function.isDeclaration() || replacement == nullptr || replacement->isDeclaration() ||
      replacement->getFunctionType() != function.getFunctionType()) {
    return;
  }
  function.deleteBody();
  function.setComdat(nullptr);
}

/// Gives each function that `wants` accepts the archive's definition, if there is one.
void link_families(llvm::Module& module, llvm::StringRef archive,
                   llvm::function_ref<bool(const llvm::Function&)> wants) {
  const auto families = read_index(archive);
  llvm::Linker linker(module);
  llvm::StringSet<> sought;
  // Built-ins call each other, so linking one family can bring a need for more.
  for (bool linked = true; linked;) {
    std::map<std::string, llvm::SmallVector<std::string>> needed;
    for (const llvm::Function& function : module) {
      if (!wants(function) || !sought.insert(function.getName()).second) continue;
      const llvm::StringRef family = family_of(function.getName());
      if (families.contains(family)) needed[family.str()].push_back(function.getName().str());
    }
    for (const auto& [family, symbols] : needed) {
      auto overloads = cantFail(
          llvm::getLazyBitcodeModule({families.lookup(family), family}, module.getContext()));
      for (const std::string& symbol : symbols) {
        give_way(*module.getFunction(symbol), overloads->getFunction(symbol));
      }
      if (linker.linkInModule(std::move(overloads), llvm::Linker::LinkOnlyNeeded)) {
        fail(Cause::internal, "cannot link the built-in function '{}'", family);
      }
    }
    linked = !needed.empty();
  }
}

/// A program may have a function of its own with a name such as `expf`, but not with a reserved
/// one. Only the library's functions are `nobuiltin`. Those that CUDA's headers let a program
/// replace are instances of `template <int = 0>`.
bool is_builtin(const llvm::Function& function) {
  const llvm::StringRef family = family_of(function.getName());
  return function.hasFnAttribute(llvm::Attribute::NoBuiltin) || family.starts_with("__") ||
         function.getName().contains((family + "ILi0EE").str());
}

}  // namespace

std::string signature_of(llvm::StringRef symbol) {
  // Clang and demanglers count substitutions differently after `_Atomic` and private pointers.
  static const std::regex two_orders("(12memory_order)S[0-9]*_");
  return demangle(std::regex_replace(symbol.str(), two_orders, "$1$1"));
}

void link_builtins(llvm::Module& module) {
  bind_coordinates(module);
  link_families(module, builtins_archive(),
                [](const llvm::Function& function) { return function.isDeclaration(); });
}

std::string find_builtin(llvm::StringRef relative, std::string_view signature,
                         llvm::LLVMContext& context) {
  static const auto families = read_index(builtins_archive());
  const auto family = families.find(family_of(relative));
  if (family == families.end()) return {};
  const auto overloads = cantFail(llvm::getLazyBitcodeModule({family->second, relative}, context));
  for (const llvm::Function& function : *overloads) {
    if (signature_of(function.getName()) == signature) return function.getName().str();
  }
  return {};
}

void link_gpu_builtins(llvm::Module& module) {
  call_math_for_intrinsics(module);
  link_families(module, gpu_archive(), is_builtin);
  choose_flushing_instructions(module);
  for (llvm::Function& function : module) {
    if (function.isDeclaration() || ir::is_kernel(function) || !is_builtin(function)) continue;
    function.setLinkage(llvm::GlobalValue::PrivateLinkage);
  }
}

}  // namespace weft::builtins
