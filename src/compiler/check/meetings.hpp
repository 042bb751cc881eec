#pragma once

#include "compiler/check/sites.hpp"
#include "compiler/spmd/kernel.hpp"

namespace weft::check {

/// Notes each `return` of a CUDA function that waits for other threads.
///
/// In:  kernel IR as Clang left it.
/// Why: GPUs do not wait for a thread that has left, and programs count on that. Once the control
///      flow is tidied, such a return looks the same as a barrier under an `if`, which is a fault.
void note_returns(llvm::Module& module, Sites& sites);
/// Likewise for PTX's `exit`.
void note_exits(llvm::Module& module, Sites& sites);

/// Notes each barrier, warp function, fence and `free`, once inlining has given it its place in the
/// kernel.
void note_meetings(llvm::Module& module, Sites& sites);

/// Drops the notes whose conditions have folded. Where the whole group surely comes to a barrier,
/// the device is told once, as of a meeting, so that idle work-items can still be skipped.
void thin_out_notes(spmd::Kernel& kernel);

}  // namespace weft::check
