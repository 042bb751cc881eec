#include "compiler/spmd/inline_calls.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "base/error.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/callees.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// In instructions. A function is inlined if it is small, or if its copies add little.
constexpr std::size_t small_function = 300;
constexpr std::size_t most_copied = 20'000;
constexpr std::size_t largest_function = 2'000'000;

void inline_into(Function& caller, const SmallPtrSetImpl<const Function*>& chosen) {
  SmallVector<CallInst*> calls;
  std::size_t size = caller.getInstructionCount();
  for (Instruction& instruction : instructions(caller)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (!call || !chosen.contains(call->getCalledFunction())) continue;
    calls.push_back(call);
    size += call->getCalledFunction()->getInstructionCount();
  }
  if (size > largest_function) {
    fail(Cause::out_of_resources, "'{}' has {} instructions once inlined, and the limit is {}",
         caller.getName().str(), size, largest_function);
  }
  // From the last, because inlining a call moves all that follows it in its block.
  for (CallInst* call : reverse(calls)) {
    InlineFunctionInfo info;
    InlineFunction(*call, info);
  }
}

/// Callees come before their callers. The flag says that the function is recursive.
std::vector<std::pair<Function*, bool>> bottom_up(Module& module) {
  std::vector<std::pair<Function*, bool>> order;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    for (const CallGraphNode* node : *component) {
      Function* function = node->getFunction();
      if (function && !function->isDeclaration())
        order.emplace_back(function, component.hasCycle());
    }
  }
  return order;
}

}  // namespace

void drop_restrict(Function& function) {
  for (Argument& argument : function.args()) argument.removeAttr(Attribute::NoAlias);
  for (User* user : function.users()) {
    auto* call = dyn_cast<CallInst>(user);
    for (unsigned i = 0; call && i < call->arg_size(); ++i) {
      call->removeParamAttr(i, Attribute::NoAlias);
    }
  }
}

bool inlining_pays(const Function& function) {
  const std::size_t size = function.getInstructionCount();
  return size <= small_function || size * function.getNumUses() <= size + most_copied;
}

void inline_bottom_up(Module& module, function_ref<bool(Function&)> settle) {
  SmallPtrSet<const Function*, 32> chosen;
  for (const auto& [function, is_recursive] : bottom_up(module)) {
    inline_into(*function, chosen);
    if (settle(*function) && !is_recursive) chosen.insert(function);
  }
}

void inline_calls(Module& module, Optimiser& optimiser) {
  for (Function& function : module) {
    if (!function.isDeclaration()) {
      function.setLinkage(ir::is_kernel(function) ? GlobalValue::ExternalLinkage
                                                  : GlobalValue::InternalLinkage);
    } else if (const auto intrinsic = ir::intrinsic_of(function);
               intrinsic && suspends(*intrinsic)) {
      function.setCannotDuplicate();  // Each copy would start a region of its own.
    }
  }
  optimiser.run(module, "globaldce");

  inline_bottom_up(module, [&](Function& function) {
    if (ir::may_suspend(function)) drop_restrict(function);
    optimiser.run(function, "sroa,instsimplify,simplifycfg");
    expose_local_variables(function);
    return inlining_pays(function) || uses_work_item(function);
  });
  optimiser.run(module, "globaldce");
}

}  // namespace weft::spmd
