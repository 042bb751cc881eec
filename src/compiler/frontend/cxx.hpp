#pragma once

#include <llvm/IR/Module.h>

#include <vector>

/// What the two languages that are C++, CUDA and SYCL, have in common.
namespace weft::frontend {

/// A `[[clang::annotate(text, arguments...)]]` on a function or a variable.
struct Annotation {
  llvm::Constant* subject;
  llvm::StringRef text;
  llvm::SmallVector<const llvm::Constant*> arguments;
};

std::vector<Annotation> annotations_of(const llvm::Module& module);

/// As `make_kernel_ir`. It also removes Clang's lists of annotations and of what to keep, variadic
/// calls, and assembly that is empty.
void make_kernel_ir_of_cxx(llvm::Module& module);

}  // namespace weft::frontend
