#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <span>

#include "compiler/frontend/options.hpp"
#include "image/request.hpp"

namespace weft::frontend {

/// Runs Clang on `source` and returns its IR as Clang wrote it, or null after an error.
/// Adds to the log, the dependencies and `cacheable` of `reply`.
std::unique_ptr<llvm::Module> compile_opencl_c(const image::SourceFile& source,
                                               std::span<const image::SourceFile> headers,
                                               const Options& options, llvm::LLVMContext& context,
                                               image::Reply& reply);

}  // namespace weft::frontend
