#pragma once

#include "compiler/spmd/machine.hpp"
#include "compiler/spmd/shapes.hpp"

/// Estimates of a region's time, in about the time of one simple scalar instruction.
namespace weft::spmd {

/// For one work-item, with its short vectors whole, in the whole function or `only` in one loop.
double scalar_cost(const Shapes& shapes, const Machine& machine, const llvm::Loop* only = nullptr);

/// For one vector of `lanes` work-items.
double vector_cost(const Shapes& shapes, const Machine& machine, unsigned lanes,
                   bool starts_masked);

/// The cycles from the first to the last of a vector's instructions that wait for one another.
unsigned longest_chain(const Shapes& shapes);

/// The registers that a value of `type` takes in each of `lanes` lanes.
unsigned registers_for(llvm::Type* type, unsigned lanes, const Machine& machine);

}  // namespace weft::spmd
