#include "compiler/ir/verify.hpp"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>

#include "base/error.hpp"

namespace weft::ir {

void verify_lowered(const llvm::Module& module, DebugInfo debug_info, std::string_view complaint) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  bool has_broken_lines = false;
  if (llvm::verifyModule(module, &stream,
                         debug_info == DebugInfo::ignored ? &has_broken_lines : nullptr)) {
    fail(Cause::internal, "{}:\n{}", complaint, problems);
  }
}

}  // namespace weft::ir
