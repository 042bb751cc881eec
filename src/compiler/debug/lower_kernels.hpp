#pragma once

#include "compiler/cpu/lower_kernels.hpp"

namespace weft::debug {

/// Whether the program or the process asks for kernels that a debugger can follow, and their
/// private memory fits a fibre's stack.
bool is_wanted(const llvm::Module& module, image::Purpose purpose);

/// Settles what will be described. It comes before anything is inlined.
void prepare(llvm::Module& module);

/// As cpu::lower_kernels, but for a debugger. It also turns off the optimisations of `machine`.
///
/// In:  kernel IR that has been prepared.
/// Out: unoptimised functions with their debug information, which run each work-item on a fibre.
/// Why: a work-item is then like a thread of a C program. It runs its lines in order, and all that
///      it knows stays in its own frames, also while it waits at a barrier.
cpu::LoweredKernels lower_kernels(llvm::Module& module, std::span<const image::Kernel> kernels,
                                  llvm::TargetMachine& machine);

}  // namespace weft::debug
