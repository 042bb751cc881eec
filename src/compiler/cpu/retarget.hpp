#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

#include "image/cpu_target.hpp"

namespace weft::cpu {

/// Describes `target` by its features, so that the code suits every CPU which has them.
std::unique_ptr<llvm::TargetMachine> make_target_machine(image::CpuTarget target);

/// Gives kernel IR the triple and data layout of `machine`, and drops the front end's own.
void retarget(llvm::Module& module, const llvm::TargetMachine& machine);

/// For SVE. Without it, the back end would split every vector into NEON's registers.
void state_register_length(llvm::Module& module, image::CpuTarget target);

}  // namespace weft::cpu
