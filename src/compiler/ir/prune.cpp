#include "compiler/ir/prune.hpp"

#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "compiler/ir/intrinsics.hpp"

namespace weft::ir {

void remove_unused(llvm::Module& module) {
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

void keep_kernels(llvm::Module& module, llvm::function_ref<bool(llvm::StringRef)> is_wanted) {
  for (llvm::Function& function : module) {
    if (is_kernel(function) && !is_wanted(function.getName())) function.deleteBody();
  }
  remove_unused(module);
}

}  // namespace weft::ir
