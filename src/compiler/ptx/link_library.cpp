#include "compiler/ptx/link_library.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Linker/Linker.h>

#include "base/error.hpp"
#include "compiler/embed.hpp"
#include "compiler/ir/intrinsics.hpp"

WEFT_EMBED_FILE(work_item_bitcode, WEFT_PTX_LIBRARY "/work_item.bc")
WEFT_EMBED_FILE(mailbox_bitcode, WEFT_PTX_LIBRARY "/mailbox.bc")

namespace weft::ptx {

using namespace llvm;

namespace {

struct Part {
  std::uint32_t least_capability;
  std::string_view (*bitcode)();
};

/// A later part overrules an earlier one, and may call it.
constexpr auto parts = std::to_array<Part>({{70, mailbox_bitcode}, {70, work_item_bitcode}});

/// Clang must assume that any assembly may be a barrier, or never end. Here only volatile may.
void trust_plain_assembly(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr || !call->isInlineAsm() || !call->doesNotAccessMemory()) continue;
    call->setNotConvergent();
    call->addFnAttr(Attribute::WillReturn);
  }
}

void link_part(Module& module, const Part& part) {
  auto library = cantFail(parseBitcodeFile({part.bitcode(), "library"}, module.getContext()));
  library->setDataLayout(module.getDataLayout());
  for (NamedMDNode& list : make_early_inc_range(library->named_metadata())) list.eraseFromParent();
  for (GlobalVariable& list : make_early_inc_range(library->globals())) {
    if (list.hasAppendingLinkage()) list.eraseFromParent();
  }
  for (Function& form : *library) {
    trust_plain_assembly(form);
    Function* portable = module.getFunction(form.getName());
    if (portable != nullptr && !form.isDeclaration() && !form.hasLocalLinkage() &&
        portable->getFunctionType() == form.getFunctionType()) {
      portable->deleteBody();
    }
  }
  if (Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded)) {
    fail(Cause::internal, "cannot link Weft's library for GPUs");
  }
}

void answer(Module& module, StringRef question, bool is_so) {
  Function* function = module.getFunction(question);
  if (function == nullptr) return;
  for (User* call : make_early_inc_range(function->users())) {
    call->replaceAllUsesWith(ConstantInt::getBool(module.getContext(), is_so));
    cast<CallInst>(call)->eraseFromParent();
  }
}

}  // namespace

void link_library(Module& module, image::GpuTarget target) {
  for (const Part& part : parts) {
    if (part.least_capability <= target.capability) link_part(module, part);
  }
  answer(module, "__weft_grid_is_whole", all_of(module, [](const Function& function) {
           return !ir::is_kernel(function) || function.hasFnAttribute(ir::warps_attribute);
         }));
}

}  // namespace weft::ptx
