#pragma once

#include <llvm/IR/Value.h>

#include <string>
#include <string_view>

namespace weft::frontend {

/// One line for the build log, with the source position of an instruction or a function.
/// For a variable or another constant, that is the position of some code that uses it.
std::string error_at(const llvm::Value& place, std::string_view message);

/// The same, at some code that uses `value`.
std::string error_at_use_of(const llvm::Value& value, std::string_view message);

}  // namespace weft::frontend
