#include "compiler/builtins/gpu/modelled_program.hpp"

#include <llvm/ExecutionEngine/Orc/AbsoluteSymbols.h>
#include <llvm/ExecutionEngine/Orc/LLJIT.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/TargetSelect.h>

#include "base/error.hpp"
#include "compiler/builtins/gpu/instructions.hpp"
#include "compiler/builtins/link_builtins.hpp"
#include "compiler/ir/bitcode.hpp"
#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

std::string kernel_ir_of(const std::string& source, const std::string& options) {
  image::Request request = request_for(source, options);
  // Any executable holds the same IR, and one lane is the quickest to build.
  request.lanes = 1;
  image::Reply reply = compile(request);
  if (reply.verdict != image::Verdict::built) fail(Cause::internal, "{}", reply.log);
  return std::move(reply.image.ir);
}

/// Renames each of the GPU's intrinsics, and returns the models that the new names stand for.
llvm::orc::SymbolMap bind_models(llvm::Module& module, llvm::orc::LLJIT& jit) {
  llvm::orc::SymbolMap models;
  for (llvm::Function& function : module) {
    llvm::StringRef name = function.getName();
    if (!name.consume_front("llvm.nvvm.")) continue;
    const std::string symbol = name.str();
    models[jit.mangleAndIntern(symbol)] = {llvm::orc::ExecutorAddr::fromPtr(model_of(symbol)), {}};
    function.setName(symbol);
  }
  return models;
}

void retarget(llvm::Module& module, const llvm::orc::LLJIT& jit) {
  llvm::StripDebugInfo(module);
  module.setTargetTriple(jit.getTargetTriple());
  module.setDataLayout(jit.getDataLayout());
  for (llvm::Function& function : module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
  }
}

}  // namespace

ModelledProgram::ModelledProgram(const std::string& source, const std::string& options) {
  auto context = std::make_unique<llvm::LLVMContext>();
  auto module = ir::read_bitcode(kernel_ir_of(source, options), *context);
  builtins::link_gpu_builtins(*module);
  if (llvm::verifyModule(*module, &llvm::errs())) fail(Cause::internal, "the module is broken");

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  auto host = cantFail(llvm::orc::JITTargetMachineBuilder::detectHost());
  host.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
  jit_ = cantFail(llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(host).create());
  retarget(*module, *jit_);
  cantFail(jit_->getMainJITDylib().define(absoluteSymbols(bind_models(*module, *jit_))));
  cantFail(jit_->addIRModule({std::move(module), std::move(context)}));
}

ModelledProgram::~ModelledProgram() = default;

void* ModelledProgram::find(std::string_view kernel) const {
  auto address = jit_->lookup(kernel);
  if (!address) fail(Cause::internal, "{}", toString(address.takeError()));
  return address->toPtr<void*>();
}

}  // namespace weft::test
