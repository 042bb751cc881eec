#pragma once

namespace weft::runtime {

/// If a debugger is attached, loads a copy of the native code in `stored_image`, which never runs.
///
/// Kernels share their file with host code, and are loaded at their first launch. Until gdb knows
/// their lines, it moves a breakpoint on one to the next line of host code, and would stop there.
/// It is for the constructors of programs and libraries, which run one at a time.
void show_lines_to_debugger(const void* stored_image) noexcept;

}  // namespace weft::runtime
