#pragma once

#include <llvm/IR/Module.h>

#include <span>

#include "image/request.hpp"

/// Lets a debugger find the text that line tables name.
namespace weft::ir {

/// Keeps those of `given` that it could not find on disk in the module itself. Other files get the
/// working directory, from which their names start.
void locate_sources(llvm::Module& module, std::span<const image::SourceFile> given);

/// Hands the text that was kept to the loader of native code. See image/sources.hpp.
void export_sources(llvm::Module& module);

}  // namespace weft::ir
