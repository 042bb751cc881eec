#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>

#include "image/request.hpp"

namespace weft::frontend::sycl {

// Attributes of functions, for what only the syntax tree shows. Stored images have neither.

/// It comes from a system header or from Weft's, so errors point at its caller.
inline constexpr llvm::StringLiteral library_attribute = "weft-library";
/// It has a try block, which leaves no other trace. The value is the block's position.
inline constexpr llvm::StringLiteral try_attribute = "weft-try";

/// Runs Clang on `unit`. Returns its IR with the attributes above, ir::external_attribute and the
/// names of its blocks, or null after an error. Adds to `log`.
std::unique_ptr<llvm::Module> run_device_pass(const image::SyclUnit& unit,
                                              llvm::LLVMContext& context, std::string& log);

}  // namespace weft::frontend::sycl
