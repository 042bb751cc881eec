#include "compiler/ptx/link_library.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/embed.hpp"
#include "compiler/frontend/return_in_memory.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/link_needed.hpp"

WEFT_EMBED_FILE(driver, WEFT_PTX_LIBRARY "/driver_70.bc")
WEFT_EMBED_FILE(mailbox, WEFT_PTX_LIBRARY "/mailbox_70.bc")
WEFT_EMBED_FILE(work_item, WEFT_PTX_LIBRARY "/work_item_70.bc")
WEFT_EMBED_FILE(forms_70, WEFT_PTX_LIBRARY "/forms_70.bc")
WEFT_EMBED_FILE(forms_75, WEFT_PTX_LIBRARY "/forms_75.bc")
WEFT_EMBED_FILE(forms_80, WEFT_PTX_LIBRARY "/forms_80.bc")
WEFT_EMBED_FILE(forms_90, WEFT_PTX_LIBRARY "/forms_90.bc")

namespace weft::ptx {

using namespace llvm;

namespace {

std::string_view forms_for(image::GpuTarget target) {
  if (target.capability >= 90) return forms_90();
  if (target.capability >= 80) return forms_80();
  return target.capability >= 75 ? forms_75() : forms_70();
}

/// Clang must assume that any assembly may be a barrier, or never end. Here only volatile may.
void trust_plain_assembly(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr || !call->isInlineAsm() || !call->doesNotAccessMemory()) continue;
    call->setNotConvergent();
    call->addFnAttr(Attribute::WillReturn);
  }
}

void link_part(Module& module, std::string_view bitcode) {
  auto library = cantFail(parseBitcodeFile({bitcode, "library"}, module.getContext()));
  library->setDataLayout(module.getDataLayout());
  frontend::return_in_memory(*library);  // As the functions that it replaces do.
  for (Function& form : *library) {
    trust_plain_assembly(form);
    Function* portable = module.getFunction(form.getName());
    if (portable != nullptr && !form.isDeclaration() && !form.hasLocalLinkage() &&
        portable->getFunctionType() == form.getFunctionType()) {
      portable->deleteBody();
    }
  }
  ir::link_needed(module, std::move(library));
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

void link_library(Module& module, image::GpuTarget target, Convention convention) {
  const auto all_kernels_have = [&](StringRef attribute) {
    return all_of(module, [&](const Function& function) {
      return !ir::is_kernel(function) || function.hasFnAttribute(attribute);
    });
  };
  const bool is_cuda = all_kernels_have(ir::warps_attribute);
  if (is_cuda || all_kernels_have(ir::sub_groups_attribute)) link_part(module, forms_for(target));
  link_part(module, convention == Convention::driver ? driver() : mailbox());
  link_part(module, work_item());
  answer(module, "__weft_grid_is_whole", is_cuda);
}

}  // namespace weft::ptx
