#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>

#include "image/gpu_target.hpp"

namespace weft::ptx {

std::unique_ptr<llvm::TargetMachine> make_target_machine(image::GpuTarget target);

/// Gives a whole program the data layout of `machine`, and its functions their floating-point mode.
/// It also hides all functions but the kernels.
void retarget(llvm::Module& module, const llvm::TargetMachine& machine);

}  // namespace weft::ptx
