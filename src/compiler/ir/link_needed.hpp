#pragma once

#include <llvm/IR/Module.h>

#include <memory>

namespace weft::ir {

/// Brings in what `program` uses of one of Weft's libraries, and none of that library's own flags,
/// annotations or lists of globals.
void link_needed(llvm::Module& program, std::unique_ptr<llvm::Module> library);

}  // namespace weft::ir
