#pragma once

#include <llvm/IR/Module.h>

namespace weft::cpu {

/// Whether it is mutable, and lives as long as the program.
bool is_program_variable(const llvm::GlobalVariable& variable);

/// Gives each variable of the program one place, which the device can find.
///
/// In:  all or some of a program's kernels.
/// Out: mutable variables with the symbols of image/cpu_abi.hpp, of which the linker keeps one
///      copy. A managed variable has become a pointer, which the device sets to the host's memory.
void export_variables(llvm::Module& module);

}  // namespace weft::cpu
