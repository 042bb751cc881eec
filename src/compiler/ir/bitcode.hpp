#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>
#include <string_view>

namespace weft::ir {

std::string write_bitcode(const llvm::Module& module);

/// Reads the IR of a stored image. Fails with Cause::invalid_image unless it is well formed.
std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context);

/// The same, with only the kernels that `is_wanted` accepts by name. The rest is hardly read.
std::unique_ptr<llvm::Module> read_bitcode(std::string_view bitcode, llvm::LLVMContext& context,
                                           llvm::function_ref<bool(llvm::StringRef)> is_wanted);

}  // namespace weft::ir
