#include "compiler/ptx/address_spaces.hpp"

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/retype.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

/// One without a user is most often the host's copy of a `const` table, which may be any size.
unsigned space_for(const GlobalVariable& variable) {
  if (ir::is_local_variable(&variable)) return ir::local_space;
  const StringRef kind = variable.getAttribute(ir::variable_attribute).getValueAsString();
  return kind == "constant" && !variable.use_empty() ? ir::constant_space : ir::global_space;
}

unsigned flat_space(unsigned old) { return old == ir::global_space ? old : ir::generic_space; }

}  // namespace

void flatten_address_spaces(Module& module) {
  ir::change_address_spaces(module, flat_space, space_for);
}

}  // namespace weft::ptx
