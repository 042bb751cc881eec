#pragma once

#include <llvm/IR/Module.h>

#include "compiler/frontend/options.hpp"

namespace weft::frontend {

/// Notes in one unit what OpenCL allows since 2.0: generic pointers and partial groups.
void allow_later_model(llvm::Module& unit, const Options& options);

/// Makes a program pay only for the parts of OpenCL's model that it can use.
///
/// In:  a linked program that has yet to get its built-ins.
/// Out: with partial groups, queries that put the pieces of a grid together, and a twin of each
///      kernel that requires a shape. With sub-groups, kernels whose work-items may wait for each
///      other.
void bind_opencl_model(llvm::Module& program);

}  // namespace weft::frontend
