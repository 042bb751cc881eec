#include "compiler/frontend/expand_powers.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/builtins/archive.hpp"

namespace weft::frontend {
namespace {

void expand(llvm::CallInst& call) {
  using namespace llvm::PatternMatch;
  const auto exponent_is = [&](unsigned n) {
    return match(call.getArgOperand(1), m_CombineOr(m_SpecificFP(n), m_SpecificInt(n)));
  };
  if (!exponent_is(2) && !exponent_is(3) && !exponent_is(4)) return;

  llvm::IRBuilder<> builder(&call);
  llvm::Value* x = call.getArgOperand(0);
  llvm::Value* product = builder.CreateFMul(x, x);
  if (!exponent_is(2)) product = builder.CreateFMul(product, exponent_is(3) ? x : product);
  call.replaceAllUsesWith(product);
  call.eraseFromParent();
}

}  // namespace

void expand_powers(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const llvm::StringRef family = builtins::family_of(function.getName());
    if ((family != "pow" && family != "pown") || !function.isDeclaration() ||
        function.arg_size() != 2 || !function.getReturnType()->isFPOrFPVectorTy() ||
        function.getArg(0)->getType() != function.getReturnType()) {
      continue;
    }
    for (llvm::User* user : make_early_inc_range(function.users())) {
      if (auto* call = dyn_cast<llvm::CallInst>(user)) expand(*call);
    }
  }
}

}  // namespace weft::frontend
