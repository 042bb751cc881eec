// Builds the archive that archive.hpp describes.
//
// Usage: weft-pack-builtins OUTPUT INPUT...
// A function replaces that of the same name in an earlier input, as ours replace libclc's.

#include <fmt/core.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>
#include <span>

#include "base/error.hpp"
#include "base/file.hpp"
#include "compiler/builtins/archive.hpp"
#include "compiler/ir/bitcode.hpp"

namespace weft::builtins {
namespace {

std::unique_ptr<llvm::Module> read_module(const char* path, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  auto module = llvm::parseIRFile(path, error, context);
  if (!module) fail(Cause::system, "cannot read '{}': {}", path, error.getMessage().str());
  module->setTargetTriple(llvm::Triple("nvptx64-nvidia-cuda"));
  return module;
}

void set_attributes(llvm::Function& function) {
  // Those with names in quotes describe how the library was compiled, not what it does.
  const llvm::AttributeSet attributes = function.getAttributes().getFnAttrs();
  for (const llvm::Attribute& attribute : attributes) {
    if (attribute.isStringAttribute()) function.removeFnAttr(attribute.getKindAsString());
  }
  if (!function.hasFnAttribute(llvm::Attribute::Cold)) {
    function.removeFnAttr(llvm::Attribute::NoInline);
  }
  // LLVM would otherwise take `pow` for the C library's, and rewrite it into other calls of that.
  if (!function.isDeclaration()) function.addFnAttr(llvm::Attribute::NoBuiltin);
  // OpenCL C has no way to say this.
  if (function.getName().starts_with("__weft_") && function.isDeclaration() &&
      function.doesNotAccessMemory()) {
    function.setSpeculatable();
  }
}

/// Copies a family into a module of its own. Its local helpers and tables come with it, and other
/// built-ins are only declared.
class FamilyCopier final : llvm::ValueMaterializer {
 public:
  explicit FamilyCopier(const llvm::Module& library) : module_("builtins", library.getContext()) {
    module_.setTargetTriple(library.getTargetTriple());
    module_.setDataLayout(library.getDataLayout());
  }

  const llvm::Module& copy(std::span<llvm::Function* const> family) {
    for (llvm::Function* function : family) {
      copies_[function] = materialize(function);
      pending_.push_back(function);
    }
    while (!pending_.empty()) define(*pending_.pop_back_val());
    if (auto* units = module_.getNamedMetadata("llvm.dbg.cu")) units->eraseFromParent();
    return module_;
  }

 private:
  llvm::Value* materialize(llvm::Value* value) override {
    if (auto* function = dyn_cast<llvm::Function>(value)) {
      auto* copy = llvm::Function::Create(function->getFunctionType(), function->getLinkage(),
                                          function->getName(), module_);
      copy->setAttributes(function->getAttributes());
      if (function->hasLocalLinkage()) pending_.push_back(function);
      return copy;
    }
    if (auto* table = dyn_cast<llvm::GlobalVariable>(value)) {
      const bool is_scratch = table->hasLinkOnceLinkage();  // Families share those.
      auto* copy = new llvm::GlobalVariable(
          module_, table->getValueType(), !is_scratch,
          is_scratch ? table->getLinkage() : llvm::GlobalValue::PrivateLinkage,
          table->getInitializer(), table->getName(), nullptr, {}, table->getAddressSpace());
      copy->setAlignment(table->getAlign());
      return copy;
    }
    return nullptr;
  }

  void define(const llvm::Function& function) {
    auto* copy = cast<llvm::Function>(copies_[&function]);
    for (const llvm::Argument& argument : function.args()) {
      copies_[&argument] = copy->getArg(argument.getArgNo());
    }
    llvm::SmallVector<llvm::ReturnInst*> returns;
    llvm::CloneFunctionInto(copy, &function, copies_,
                            llvm::CloneFunctionChangeType::DifferentModule, returns, "", nullptr,
                            nullptr, this);
  }

  llvm::Module module_;
  llvm::ValueToValueMapTy copies_;
  llvm::SmallVector<const llvm::Function*> pending_;
};

std::string pack(std::span<char*> paths) {
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const auto library = read_module(paths.front(), context);
  for (const char* path : paths.subspan(1)) {
    if (llvm::Linker::linkModules(*library, read_module(path, context),
                                  llvm::Linker::OverrideFromSrc)) {
      fail(Cause::internal, "cannot link '{}'", path);
    }
  }

  std::map<std::string, std::vector<llvm::Function*>> families;
  for (llvm::Function& function : *library) {
    set_attributes(function);
    const llvm::StringRef family = family_of(function.getName());
    if (function.isDeclaration() || function.hasLocalLinkage() || family.empty()) continue;
    families[family.str()].push_back(&function);
  }

  std::string index;
  std::string modules;
  for (const auto& [name, family] : families) {
    FamilyCopier copier(*library);
    const llvm::Module& module = copier.copy(family);
    if (llvm::verifyModule(module, &llvm::errs())) fail(Cause::internal, "'{}' is broken", name);
    const std::string bitcode = ir::write_bitcode(module);
    index += fmt::format("{} {}\n", name, bitcode.size());
    modules += bitcode;
  }
  return index + '\n' + modules;
}

}  // namespace
}  // namespace weft::builtins

int main(int argc, char** argv) try {
  if (argc < 3) weft::fail(weft::Cause::invalid_value, "expected OUTPUT INPUT...");
  weft::replace_file(argv[1], weft::builtins::pack({argv + 2, argv + argc}));
  return 0;
} catch (const weft::Error& error) {
  fmt::print(stderr, "weft-pack-builtins: {}\n", error.what());
  return 1;
}
