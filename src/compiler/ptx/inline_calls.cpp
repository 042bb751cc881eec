#include "compiler/ptx/inline_calls.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/inline_calls.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

/// An OpenCL kernel only hands its parameters to its body, which then needs no copy of its own.
void lend_structure(Argument& parameter) {
  if (!parameter.hasByValAttr() || !parameter.hasOneUse()) return;
  auto* call = dyn_cast<CallInst>(parameter.user_back());
  Function* body = call ? call->getCalledFunction() : nullptr;
  if (body == nullptr || body->isDeclaration() || !body->hasOneUse()) return;
  const unsigned place = parameter.use_begin()->getOperandNo();
  call->removeParamAttr(place, Attribute::ByVal);
  body->removeParamAttr(place, Attribute::ByVal);
}

}  // namespace

bool synchronises(const Function& function) {
  return any_of(instructions(function), [](const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return instruction.isAtomic() || (call && call->isConvergent() && call->mayWriteToMemory());
  });
}

void inline_calls(Module& module, spmd::Optimiser& optimiser) {
  optimiser.run(module, "globaldce");
  for (Function& entry : make_filter_range(module, ir::is_kernel)) {
    for_each(entry.args(), lend_structure);
  }
  spmd::inline_bottom_up(module, [&](Function& function) {
    optimiser.run(function, "sroa,instsimplify,simplifycfg");
    if (!ir::is_kernel(function) && synchronises(function)) spmd::drop_restrict(function);
    return !function.hasFnAttribute(Attribute::NoInline) &&
           (function.hasFnAttribute(Attribute::AlwaysInline) || spmd::inlining_pays(function));
  });
  optimiser.run(module, "globaldce");
}

}  // namespace weft::ptx
