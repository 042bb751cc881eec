#include "compiler/ir/link_needed.hpp"

#include <llvm/Linker/Linker.h>

#include "base/error.hpp"

namespace weft::ir {

using namespace llvm;

void link_needed(Module& program, std::unique_ptr<Module> library) {
  cantFail(library->materializeMetadata());
  for (NamedMDNode& list : make_early_inc_range(library->named_metadata())) list.eraseFromParent();
  for (GlobalVariable& list : make_early_inc_range(library->globals())) {
    if (list.hasAppendingLinkage()) list.eraseFromParent();
  }
  if (Linker::linkModules(program, std::move(library), Linker::LinkOnlyNeeded)) {
    fail(Cause::internal, "cannot link one of Weft's own libraries, which is a bug in Weft");
  }
}

}  // namespace weft::ir
