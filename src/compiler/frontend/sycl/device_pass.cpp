#include "compiler/frontend/sycl/device_pass.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Sema/SemaConsumer.h>
#include <fmt/core.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "base/error.hpp"
#include "compiler/frontend/sycl/attributes.hpp"
#include "compiler/frontend/sycl/kernel_functions.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace weft::frontend::sycl {
namespace {

/// It exists only in memory. The line markers in it name the real files.
constexpr const char* source_path = "/<weft>/device.ii";

std::vector<const char*> driver_arguments(const image::SyclUnit& unit) {
  std::vector<const char*> arguments = {"clang++", "--target=nvptx64-nvidia-cuda", "-nogpulib",
                                        "--cuda-path=/nonexistent"};
  // Errors need lines. The unit's flags may ask for more.
  arguments.insert(arguments.end(), {"-Xclang", "-debug-info-kind=line-tables-only"});
  for (const std::string& flag : unit.flags) arguments.push_back(flag.c_str());
  // clang-format off
  arguments.insert(arguments.end(), {
      // Host functions may use the host's types, built-ins and assembly.
      "-Xclang", "-fsycl-is-device", "-Xclang", "-aux-triple", "-Xclang", LLVM_HOST_TRIPLE,
      // Records must be laid out as on the host, where max_align_t too holds a long double.
      "-Xclang", "-mlong-double-128",
      // IR that is fit to optimise, but not yet optimised.
      "-O2", "-Xclang", "-disable-llvm-passes",
      "-Xclang", "-dwarf-version=5", "-fdebug-compilation-dir=.", "-fno-discard-value-names",
      // The standard library's math then calls Weft's functions, not LLVM's intrinsics.
      "-Xclang", "-fmath-errno",
      // The host pass reads the same functions, and would repeat every warning.
      "-w", "-Wno-c++11-narrowing", "-Qunused-arguments",
      "-S", "-emit-llvm", source_path,
  });
  // clang-format on
  return arguments;
}

bool is_of_library(const clang::FunctionDecl& function) {
  const clang::FunctionDecl* definition = function.getDefinition();
  if (function.getASTContext().getSourceManager().isInSystemHeader(
          (definition ? definition : &function)->getLocation())) {
    return true;
  }
  const clang::NamespaceDecl* outermost = nullptr;
  for (const clang::DeclContext* scope = &function; scope; scope = scope->getParent()) {
    if (const auto* space = dyn_cast<clang::NamespaceDecl>(scope)) outermost = space;
  }
  return outermost && (outermost->getName() == "sycl" || outermost->getName() == "__weft");
}

/// Lambdas are expressions, and functions of their own.
const clang::Stmt* find_try(const clang::Stmt* statement) {
  if (statement == nullptr || isa<clang::Expr>(statement)) return nullptr;
  if (isa<clang::CXXTryStmt>(statement)) return statement;
  for (const clang::Stmt* part : statement->children()) {
    if (const clang::Stmt* found = find_try(part)) return found;
  }
  return nullptr;
}

void mark(llvm::Function& function, const clang::FunctionDecl& source) {
  if (source.getMostRecentDecl()->hasAttr<clang::SYCLExternalAttr>()) {
    function.addFnAttr(ir::external_attribute);
  }
  if (is_of_library(source)) {
    function.addFnAttr(library_attribute);
  } else if (const clang::Stmt* block = find_try(source.getBody())) {
    const clang::PresumedLoc place =
        source.getASTContext().getSourceManager().getPresumedLoc(block->getBeginLoc());
    function.addFnAttr(try_attribute, fmt::format("{}:{}:{}", place.getFilename(), place.getLine(),
                                                  place.getColumn()));
  }
}

class Checker : public clang::SemaConsumer {
 public:
  void InitializeSema(clang::Sema& sema) override { sema_ = &sema; }
  void HandleTranslationUnit(clang::ASTContext& tree) override {
    if (!tree.getDiagnostics().hasErrorOccurred()) check_kernel_functions(*sema_);
  }

 private:
  clang::Sema* sema_ = nullptr;
};

class EmitIr : public clang::ASTFrontendAction {
 public:
  explicit EmitIr(llvm::LLVMContext& context) : context_(context) {}

  std::unique_ptr<llvm::Module> take_module() { return std::move(module_); }

 protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                        llvm::StringRef) override {
    auto generator = CreateLLVMCodeGen(clang, "sycl", context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<Checker>());  // First, since it instantiates templates.
    consumers.push_back(std::move(generator));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    if (generator_ == nullptr || generator_->GetModule() == nullptr) return;
    for (llvm::Function& function : *generator_->GetModule()) {
      const clang::Decl* source = generator_->GetDeclForMangledName(function.getName());
      if (isa_and_present<clang::FunctionDecl>(source)) mark(function, *source->getAsFunction());
    }
    module_ = generator_->ReleaseModule();
  }

 private:
  llvm::LLVMContext& context_;
  clang::CodeGenerator* generator_ = nullptr;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace

std::unique_ptr<llvm::Module> run_device_pass(const image::SyclUnit& unit,
                                              llvm::LLVMContext& context, std::string& log) {
  const std::string source =
      fmt::format("# 1 {:?}\n", unit.source.name) + annotate_attributes(unit.source.text);
  const auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  files->addFile(source_path, 0, llvm::MemoryBuffer::getMemBuffer(source, source_path));

  llvm::raw_string_ostream stream(log);
  clang::DiagnosticOptions plain_style;
  clang::TextDiagnosticPrinter plain_printer(stream, plain_style);
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      driver_arguments(unit),
      {clang::CompilerInstance::createDiagnostics(*files, plain_style, &plain_printer, false),
       files});
  if (invocation == nullptr || plain_printer.getNumErrors() != 0) {
    fail(Cause::invalid_value, "the device pass does not take these flags");
  }
  invocation->getFrontendOpts().DisableFree = true;

  clang::CompilerInstance clang(std::move(invocation));
  stream.enable_colors(clang.getDiagnosticOpts().ShowColors);
  clang::TextDiagnosticPrinter printer(stream, clang.getDiagnosticOpts());
  clang.setVirtualFileSystem(files);
  clang.createDiagnostics(&printer, /*ShouldOwnClient=*/false);
  clang.setVerboseOutputStream(stream);
  EmitIr action(context);
  return clang.ExecuteAction(action) ? action.take_module() : nullptr;
}

}  // namespace weft::frontend::sycl
