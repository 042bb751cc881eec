#include "compiler/ir/bitcode.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include "base/error.hpp"

namespace weft::ir {

std::string write_bitcode(const llvm::Module& module) {
  // Written by hand to leave out the symbol table, which only a system linker reads.
  llvm::SmallVector<char, 0> bytes;
  llvm::BitcodeWriter writer(bytes);
  writer.writeModule(module, /*ShouldPreserveUseListOrder=*/true);
  writer.writeStrtab();
  return {bytes.data(), bytes.size()};
}

std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context) {
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(bitcode, "binary"), context);
  if (!module) {
    fail(Cause::invalid_image, "the binary's IR is damaged: {}", toString(module.takeError()));
  }
  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(**module, &stream)) {
    fail(Cause::invalid_image, "the binary's IR is damaged: {}", faults);
  }
  return std::move(*module);
}

}  // namespace weft::ir
