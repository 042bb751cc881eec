#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string_view>

#include "compiler/frontend/options.hpp"

namespace weft::frontend {

/// Reads what Khronos's translator makes of SPIR-V. Fails with Cause::invalid_image.
///
/// In:  bitcode with SPIR's address spaces, calling conventions and names of built-ins.
/// Out: IR as Clang would have written it for OpenCL C.
std::unique_ptr<llvm::Module> read_spir(std::string_view bitcode, const Options& options,
                                        llvm::LLVMContext& context);

}  // namespace weft::frontend
