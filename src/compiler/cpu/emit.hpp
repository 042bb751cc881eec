#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <string>
#include <vector>

#include "image/cpu_target.hpp"

namespace weft::cpu {

/// Runs LLVM's back end, which uses up `module`.
std::string emit(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type);

/// The same, with the functions dealt to up to so many threads, each of which gives an object.
/// Private symbols become hidden ones, so these can be linked only with each other.
std::vector<std::string> emit_in_parallel(llvm::Module& module, llvm::TargetMachine& machine,
                                          image::CpuTarget target, std::size_t threads);

}  // namespace weft::cpu
