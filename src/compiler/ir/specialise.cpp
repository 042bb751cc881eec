#include "compiler/ir/specialise.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

#include <algorithm>

#include "base/demangle.hpp"
#include "base/error.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::ir {

using namespace llvm;

namespace {

/// Removes each call once `answer` has done its work.
void answer_calls(Module& module, Intrinsic intrinsic, function_ref<void(CallInst&)> answer) {
  Function* function = find_intrinsic(module, intrinsic);
  if (function == nullptr) return;
  for (User* user : make_early_inc_range(function->users())) {
    if (auto* call = dyn_cast<CallInst>(user)) {
      answer(*call);
      call->eraseFromParent();
    }
  }
}

void store_instead(CallInst& call, const image::Specialisation& constant) {
  const auto* bytes = dyn_cast<ConstantInt>(call.getArgOperand(2));
  if (bytes == nullptr || !bytes->equalsInt(constant.value.size())) {
    fail(Cause::invalid_value, "the specialisation constant '{}' does not have {} bytes",
         weft::demangle(constant.key), constant.value.size());
  }
  Constant* value = ConstantDataArray::getString(call.getContext(), constant.value, false);
  auto* source = new GlobalVariable(*call.getModule(), value->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, value, "specialised", nullptr, {},
                                    global_space);
  source->setAlignment(Align(16));
  IRBuilder<>(&call).CreateMemCpy(call.getArgOperand(1), Align(), source, source->getAlign(),
                                  constant.value.size());
}

}  // namespace

StringRef key_of(const CallInst& call) {
  StringRef key;
  getConstantStringInfo(call.getArgOperand(0)->stripPointerCasts(), key);
  return key;
}

void specialise(Module& module, std::uint32_t architecture,
                std::span<const image::Specialisation> constants) {
  answer_calls(module, Intrinsic::architecture, [&](CallInst& call) {
    call.replaceAllUsesWith(ConstantInt::get(call.getType(), architecture));
  });
  answer_calls(module, Intrinsic::specialise, [&](CallInst& call) {
    const auto found =
        std::ranges::find(constants, key_of(call).str(), &image::Specialisation::key);
    if (found != constants.end()) store_instead(call, *found);
  });
}

}  // namespace weft::ir
