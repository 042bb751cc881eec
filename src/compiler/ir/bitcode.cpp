#include "compiler/ir/bitcode.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include "base/error.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::ir {
namespace {

void check(llvm::Error error) {
  if (error)
    fail(Cause::invalid_image, "the binary's IR is damaged: {}", toString(std::move(error)));
}

void verify(const llvm::Module& module) {
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(module, &stream)) {
    fail(Cause::invalid_image, "the binary's IR is damaged: {}", faults);
  }
}

}  // namespace

std::string write_bitcode(const llvm::Module& module) {
  // Written by hand to leave out the symbol table, which only a system linker reads.
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module, /*ShouldPreserveUseListOrder=*/true);
  writer.writeStrtab();
  return {bytes.data(), bytes.size()};
}

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context) {
  auto module = llvm::parseBitcodeFile({bitcode, "binary"}, context);
  check(module.takeError());
  verify(**module);
  return std::move(*module);
}

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context,
                                           llvm::function_ref<bool(llvm::StringRef)> is_wanted) {
  auto lazy = llvm::getLazyBitcodeModule({bitcode, "binary"}, context);
  check(lazy.takeError());
  llvm::Module& module = **lazy;
  const auto is_needed = [&](const llvm::Function& function) {
    if (!function.materialized_use_empty()) return true;
    return is_kernel(function) ? is_wanted(function.getName()) : !function.isDiscardableIfUnused();
  };
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (llvm::Function& function : module) {
      if (!function.isMaterializable() || !is_needed(function)) continue;
      check(function.materialize());
      has_grown = true;
    }
  }
  llvm::SmallVector<llvm::Function*> unread;
  for (llvm::Function& function : module) {
    if (function.isMaterializable()) unread.push_back(&function);
  }
  for (llvm::Function* function : unread) function->deleteBody();
  check(module.materializeAll());
  for (llvm::Function* function : unread) function->eraseFromParent();
  verify(module);
  return std::move(*lazy);
}

}  // namespace weft::ir
