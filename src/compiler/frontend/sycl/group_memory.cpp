#include "compiler/frontend/sycl/group_memory.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace weft::frontend::sycl {
namespace {

using namespace llvm;

constexpr StringLiteral pattern_prefix = "_Z20__weft_local_of_call";

void find_callers_of_users(Value& value, SetVector<CallBase*>& calls) {
  for (User* user : value.users()) {
    auto* instruction = dyn_cast<Instruction>(user);
    if (instruction == nullptr) {
      find_callers_of_users(*user, calls);
      continue;
    }
    Function* function = instruction->getFunction();
    for (User* each : function->users()) {
      auto* call = dyn_cast<CallBase>(each);
      if (call && call->getCalledFunction() == function) calls.insert(call);
    }
  }
}

void give_own_variable(CallBase& call, GlobalVariable& pattern) {
  auto* own = new GlobalVariable(*pattern.getParent(), pattern.getValueType(), /*isConstant=*/false,
                                 GlobalValue::InternalLinkage, pattern.getInitializer(),
                                 "group_local_memory", /*InsertBefore=*/nullptr,
                                 GlobalValue::NotThreadLocal, pattern.getAddressSpace());
  own->setAlignment(pattern.getAlign());
  ValueToValueMapTy replacements;
  replacements[&pattern] = own;
  Function* copy = CloneFunction(call.getCalledFunction(), replacements);
  copy->setLinkage(GlobalValue::InternalLinkage);
  copy->setComdat(nullptr);
  call.setCalledFunction(copy);
}

}  // namespace

void separate_group_memory(Module& module) {
  for (GlobalVariable& pattern : module.globals()) {
    if (!pattern.getName().starts_with(pattern_prefix)) continue;
    SetVector<CallBase*> calls;
    find_callers_of_users(pattern, calls);
    for (CallBase* call : calls) give_own_variable(*call, pattern);
  }
}

}  // namespace weft::frontend::sycl
