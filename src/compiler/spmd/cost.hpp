#pragma once

#include "compiler/spmd/machine.hpp"
#include "compiler/spmd/shapes.hpp"

/// Estimates of a region's time, in about the time of one simple scalar instruction.
namespace weft::spmd {

/// For one work-item, with its short vectors whole.
double scalar_cost(const Shapes& shapes, const Machine& machine);

/// For one vector of `lanes` work-items.
double vector_cost(const Shapes& shapes, const Machine& machine, unsigned lanes,
                   bool starts_masked);

/// The registers that a value of `type` takes in each of `lanes` lanes.
unsigned registers_for(llvm::Type* type, unsigned lanes, const Machine& machine);

/// How often a block is taken to run.
double weight_of(const llvm::BasicBlock& block, const Schedule& schedule);

}  // namespace weft::spmd
