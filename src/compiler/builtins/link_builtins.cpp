#include "compiler/builtins/link_builtins.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

#include <map>

#include "base/error.hpp"
#include "compiler/builtins/archive.hpp"
#include "compiler/builtins/bind_coordinates.hpp"
#include "compiler/embed.hpp"

WEFT_EMBED_FILE(builtins_archive, WEFT_BUILTINS_ARCHIVE)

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

}  // namespace

void link_builtins(llvm::Module& module) {
  bind_coordinates(module);
  const auto families = read_index(builtins_archive());
  llvm::Linker linker(module);
  llvm::StringSet<> sought;
  // Built-ins call each other, so linking one family can bring a need for more.
  for (bool linked = true; linked;) {
    std::map<std::string, llvm::StringRef> needed;
    for (const llvm::Function& function : module) {
      if (!function.isDeclaration() || !sought.insert(function.getName()).second) continue;
      const auto found = families.find(family_of(function.getName()));
      if (found != families.end()) needed.emplace(found->first(), found->second);
    }
    for (const auto& [family, bitcode] : needed) {
      auto overloads = cantFail(llvm::getLazyBitcodeModule({bitcode, family}, module.getContext()));
      if (linker.linkInModule(std::move(overloads), llvm::Linker::LinkOnlyNeeded)) {
        fail(Cause::internal, "cannot link the built-in function '{}'", family);
      }
    }
    linked = !needed.empty();
  }
}

void link_gpu_builtins(llvm::Module& /*module*/) {}

}  // namespace weft::builtins
