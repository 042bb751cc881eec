#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <string_view>

namespace weft::ir {

std::string write_bitcode(const llvm::Module& module);

/// Reads the IR of a stored image. Fails with Cause::invalid_image unless it is well formed.
std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context);

}  // namespace weft::ir
