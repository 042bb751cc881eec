#include "compiler/ptx/launch.hpp"

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/retype.hpp"
#include "compiler/ptx/functions.hpp"
#include "image/gpu_abi.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

constexpr Align word_alignment = Align::Of<image::GpuLaunch>();

Type* launch_type(LLVMContext& context) {
  return ArrayType::get(Type::getInt64Ty(context),
                        sizeof(image::GpuLaunch) / sizeof(std::uint64_t));
}

Argument& append_launch(Function& old) {
  LLVMContext& context = old.getContext();
  SmallVector<Type*> parameters(old.getFunctionType()->params());
  parameters.push_back(PointerType::get(context, ir::generic_space));
  Function& entry =
      ir::move_to_signature(old, FunctionType::get(old.getReturnType(), parameters, false));
  for (auto [before, after] : zip(old.args(), entry.args())) before.replaceAllUsesWith(&after);
  old.eraseFromParent();

  entry.setMemoryEffects(MemoryEffects::unknown());
  Argument& launch = *entry.getArg(entry.arg_size() - 1);
  launch.addAttr(Attribute::getWithByValType(context, launch_type(context)));
  launch.addAttr(Attribute::getWithAlignment(context, word_alignment));
  return launch;
}

/// Its name marks it as Weft's own. All threads write the same to it, so none has to wait.
GlobalVariable& make_shared_copy(Module& module) {
  Type* type = launch_type(module.getContext());
  auto* copy =
      new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, UndefValue::get(type),
                         "_ZN6__weft6launchE", nullptr, {}, ir::local_space);
  copy->setAlignment(word_alignment);
  return *copy;
}

void read_from(Value& launch, CallInst& call) {
  IRBuilder<> builder(&call);
  Value* place = builder.CreateInBoundsPtrAdd(&launch, call.getArgOperand(0));
  call.replaceAllUsesWith(builder.CreateAlignedLoad(call.getType(), place, word_alignment));
  call.eraseFromParent();
}

}  // namespace

void bind_launch(Module& module) {
  Function* word = module.getFunction("__weft_launch_word");
  if (word == nullptr) return;

  GlobalVariable& copy = make_shared_copy(module);
  SmallPtrSet<const Function*, 8> readers;
  for (User* user : make_early_inc_range(word->users())) {
    auto& call = *cast<CallInst>(user);
    if (ir::is_kernel(*call.getFunction())) {
      readers.insert(call.getFunction());
    } else {
      read_from(copy, call);
    }
  }
  for (Function& kernel : make_early_inc_range(module)) {
    if (!ir::is_kernel(kernel)) continue;
    const bool shares = !copy.use_empty() && reached_from(kernel).contains(&copy);
    if (!shares && !readers.erase(&kernel)) continue;
    Argument& launch = append_launch(kernel);
    if (!shares) continue;
    BasicBlock& start = launch.getParent()->getEntryBlock();
    IRBuilder<>(&start, start.getFirstNonPHIOrDbgOrAlloca())
        .CreateMemCpy(&copy, word_alignment, &launch, word_alignment, sizeof(image::GpuLaunch));
  }
  for (User* user : make_early_inc_range(word->users())) {
    auto& call = *cast<CallInst>(user);
    // In other blocks, the back end would read the parameter through a register.
    if (isa<Constant>(call.getArgOperand(0))) {
      call.moveBefore(call.getFunction()->getEntryBlock().begin());
    }
    read_from(*std::prev(call.getFunction()->arg_end()), call);
  }
  word->eraseFromParent();
  if (copy.use_empty()) copy.eraseFromParent();
}

}  // namespace weft::ptx
