#include "compiler/builtins/link_textures.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/embed.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/link_needed.hpp"

WEFT_EMBED_FILE(cpu_textures, WEFT_TEXTURE_LIBRARY "/cpu_70.bc")
WEFT_EMBED_FILE(driver_textures, WEFT_TEXTURE_LIBRARY "/driver_70.bc")
WEFT_EMBED_FILE(gpu_textures, WEFT_TEXTURE_LIBRARY "/gpu_70.bc")

namespace weft::builtins {

using namespace llvm;

namespace {

bool reads_record(const Instruction& access) {
  using namespace PatternMatch;
  return match(getUnderlyingObject(getLoadStorePointerOperand(&access)),
               m_IntToPtr(m_Specific(access.getFunction()->getArg(0))));
}

void describe(Instruction& access, bool may_be_misaligned) {
  MDNode* mark = MDNode::get(access.getContext(), {});
  access.setMetadata(LLVMContext::MD_nosanitize, mark);  // Every index has been clamped.
  access.setMetadata(LLVMContext::MD_tbaa, nullptr);     // Kernels see texels as any type.
  if (reads_record(access)) {
    access.setMetadata(LLVMContext::MD_invariant_load, mark);
  } else if (may_be_misaligned) {
    setLoadStoreAlignment(&access, Align());
  }
}

void link(Module& module, std::string_view bitcode, bool has_host_memory) {
  SmallVector<std::string> needed;
  for (const Function& function : module) {
    const std::optional<ir::Intrinsic> intrinsic = ir::intrinsic_of(function);
    if (intrinsic && is_for_textures(*intrinsic)) needed.push_back(function.getName().str());
  }
  if (needed.empty()) return;

  auto library = cantFail(parseBitcodeFile({bitcode, "textures"}, module.getContext()));
  library->setDataLayout(module.getDataLayout());
  ir::link_needed(module, std::move(library));
  for (const std::string& name : needed) {
    Function& function = *module.getFunction(name);
    function.setName(name + ".code");  // It is an intrinsic no longer.
    function.setLinkage(GlobalValue::PrivateLinkage);
    for (Instruction& instruction : instructions(function)) {
      if (isa<LoadInst, StoreInst>(instruction)) describe(instruction, has_host_memory);
    }
  }
}

}  // namespace

void link_cpu_textures(Module& module) { link(module, cpu_textures(), /*has_host_memory=*/true); }

void link_gpu_textures(Module& module) { link(module, gpu_textures(), /*has_host_memory=*/false); }

void link_driver_textures(Module& module) {
  link(module, driver_textures(), /*has_host_memory=*/false);
}

}  // namespace weft::builtins
