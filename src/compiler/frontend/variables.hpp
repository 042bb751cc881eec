#pragma once

#include <llvm/IR/Module.h>

#include <string>
#include <vector>

#include "image/image.hpp"

namespace weft::frontend {

/// Gives ir::variable_attribute to the variables of a CUDA file that the host can name.
///
/// In:  Clang's device code, with its annotations.
/// Out: those variables are visible and mutable, since the host writes even `__constant__` ones.
void mark_variables(llvm::Module& module, bool is_whole_program);

bool is_marked_variable(const llvm::Value& value);

/// Lists the marked variables. Adds to `errors` for an initial value that the host cannot make.
std::vector<image::Variable> describe_variables(const llvm::Module& module, std::string& errors);

std::uint64_t count_global_bytes(const llvm::Module& module);

}  // namespace weft::frontend
