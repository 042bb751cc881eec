#include "compiler/ptx/refusals.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "base/error.hpp"
#include "compiler/frontend/errors.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

bool is_wide_atomic(const Instruction& instruction) {
  if (!instruction.isAtomic() || isa<FenceInst>(instruction)) return false;
  const Value* value = isa<LoadInst>(instruction)    ? &instruction
                       : isa<StoreInst>(instruction) ? instruction.getOperand(0)
                                                     : instruction.getOperand(1);
  return instruction.getDataLayout().getTypeStoreSize(value->getType()) > sizeof(std::uint64_t);
}

}  // namespace

void refuse_what_ptx_lacks(Module& module) {
  std::string errors;
  for (const Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      if (isa<IndirectBrInst>(instruction)) {
        errors += frontend::error_at(function, "a GPU has no computed goto. Use a switch");
      } else if (is_wide_atomic(instruction)) {
        errors += frontend::error_at(instruction, "a GPU's atomics have at most 64 bits");
      }
    }
  }
  if (!errors.empty())
    fail(Cause::unsupported, "the program cannot be built for a GPU:\n{}", errors);
}

}  // namespace weft::ptx
