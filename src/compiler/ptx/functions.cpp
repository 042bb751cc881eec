#include "compiler/ptx/functions.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/builtins/archive.hpp"

namespace weft::ptx {

using namespace llvm;

StringRef builtin_name(const Function& function) {
  if (function.isDeclaration() || function.getSubprogram() != nullptr) return {};
  return builtins::family_of(function.getName());
}

SetVector<const Value*> reached_from(const Function& function) {
  SetVector<const Value*> reached;
  const auto add_operands = [&](const User& user) {
    reached.insert_range(make_filter_range(user.operand_values(), IsaPred<Constant>));
  };
  bool has_called_pointer = false;
  reached.insert(&function);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    add_operands(*cast<User>(reached[next]));
    const auto* body = dyn_cast<Function>(reached[next]);
    if (body == nullptr) continue;
    for (const Instruction& instruction : instructions(body)) {
      add_operands(instruction);
      const auto* call = dyn_cast<CallInst>(&instruction);
      if (!call || !call->isIndirectCall() || std::exchange(has_called_pointer, true)) continue;
      for (const Function& candidate : *function.getParent()) {
        if (candidate.hasAddressTaken()) reached.insert(&candidate);
      }
    }
  }
  return reached;
}

}  // namespace weft::ptx
