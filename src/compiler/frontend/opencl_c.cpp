#include "compiler/frontend/opencl_c.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/Path.h>

#include "compiler/embed.hpp"
#include "compiler/frontend/recording_file_system.hpp"
#include "image/opencl_features.hpp"

WEFT_EMBED_FILE(opencl_base_header, WEFT_OPENCL_BASE_HEADER)

namespace weft::frontend {
namespace {

// These paths exist only in memory.
constexpr const char* base_header_path = "/<weft>/opencl-c-base.h";
constexpr const char* embedded_headers_folder = "/<embedded>";

std::string enabled_features() {
  std::string argument = "-cl-ext=-all";
  for (const auto name : image::opencl_extensions) argument.append(",+").append(name);
  for (const auto name : image::opencl_c_features) argument.append(",+").append(name);
  return argument;
}

std::vector<std::string> clang_arguments(const std::string& source_path, bool has_headers,
                                         const Options& options) {
  // clang-format off
  std::vector<std::string> arguments = {
      // This target passes arguments as they are written, and has kernel IR's address spaces.
      "-triple", "nvptx64-nvidia-cuda", "-U__NVPTX__", "-U__PTX__",
      "-x", "cl", "-cl-std=" + options.standard, enabled_features(), "-D__OPENCL_VERSION__=300",
      "-D__IMAGE_SUPPORT__",
      "-fdeclare-opencl-builtins", "-include", base_header_path,
      "-nostdsysteminc", "-nobuiltininc",
      // IR that is fit to optimise, but not yet optimised.
      "-O2", "-disable-llvm-passes", "-disable-llvm-verifier",
      "-ffp-contract=on", "-cl-kernel-arg-info",
      "-debug-info-kind=line-tables-only", "-dwarf-version=5", "-fdebug-compilation-dir=.",
      "-main-file-name", llvm::sys::path::filename(source_path).str(),
      "-ferror-limit", "50", "-disable-free",
  };
  // clang-format on
  if (options.standard == "CL3.0") {
    // Besides those for generic pointers, which would hide where an atomic's memory is.
    arguments.emplace_back("-D__opencl_c_named_address_space_builtins");
  } else {
    // Clang keeps these from older versions, but programs go by what the device reports.
    for (const std::string_view name : image::opencl_extensions) {
      if (name.starts_with("cl_khr_subgroup")) arguments.push_back("-D" + std::string(name));
    }
  }
  if (options.describes_variables) {
    // The ends of lifetimes would be extra stops for a step.
    arguments.insert(arguments.end(), {"-debug-info-kind=standalone", "-disable-lifetime-markers"});
  }
  if (!llvm::is_contained(options.clang_arguments, "-Werror")) {
    // Programs were written for compilers that only warned of these.
    arguments.insert(arguments.end(),
                     {"-Wno-error=incompatible-pointer-types", "-Wno-error=int-conversion",
                      "-Wno-error=implicit-int", "-Wno-error=return-mismatch"});
  }
  // Kernels read memory as other types all the time, and GPU compilers mostly let them.
  if (!options.strict_aliasing) arguments.emplace_back("-relaxed-aliasing");
  if (has_headers) arguments.insert(arguments.end(), {"-I", embedded_headers_folder});
  arguments.insert(arguments.end(), options.clang_arguments.begin(), options.clang_arguments.end());
  for (const std::string& option : options.gpu_options) {
    arguments.insert(arguments.end(), {"-default-function-attr", option});
  }
  // Programs written for other platforms expect the working directory to be searched.
  arguments.insert(arguments.end(), {"-I", ".", source_path});
  return arguments;
}

std::string path_in(llvm::StringRef folder, llvm::StringRef name) {
  if (llvm::sys::path::is_absolute(name)) return name.str();
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> lay_over_disk(
    llvm::IntrusiveRefCntPtr<RecordingFileSystem> disk, const image::SourceFile& source,
    std::span<const image::SourceFile> headers) {
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(disk));
  both->pushOverlay(memory);
  const auto add = [&](const std::string& path, const llvm::Twine& text) {
    memory->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text.str(), path));
  };
  add(base_header_path, llvm::Twine("_Pragma(\"clang system_header\") ") + opencl_base_header());
  add(source.name, source.text);
  for (const auto& [name, text] : headers) {
    const std::string path = path_in(embedded_headers_folder, name);
    add(path, text);
    // A quoted name is first sought beside the source, where a file on disk must not win.
    memory->addHardLink(path_in(llvm::sys::path::parent_path(source.name), name), path);
  }
  return both;
}

class ClockWatcher : public clang::PPCallbacks {
 public:
  explicit ClockWatcher(bool& cacheable) : cacheable_(cacheable) {}

  void MacroExpands(const clang::Token& token, const clang::MacroDefinition&, clang::SourceRange,
                    const clang::MacroArgs*) override {
    const llvm::StringRef name = token.getIdentifierInfo()->getName();
    if (name == "__TIME__" || name == "__DATE__" || name == "__TIMESTAMP__") cacheable_ = false;
  }

 private:
  bool& cacheable_;
};

class EmitIr : public clang::EmitLLVMOnlyAction {
 public:
  EmitIr(llvm::LLVMContext& context, bool& cacheable)
      : EmitLLVMOnlyAction(&context), cacheable_(cacheable) {}

 protected:
  bool BeginSourceFileAction(clang::CompilerInstance& clang) override {
    clang.getPreprocessor().addPPCallbacks(std::make_unique<ClockWatcher>(cacheable_));
    return EmitLLVMOnlyAction::BeginSourceFileAction(clang);
  }

 private:
  bool& cacheable_;
};

}  // namespace

std::unique_ptr<llvm::Module> compile_opencl_c(const image::SourceFile& source,
                                               std::span<const image::SourceFile> headers,
                                               const Options& options, llvm::LLVMContext& context,
                                               image::Reply& reply) {
  // Clang would take a name that starts with a dash for an option.
  const image::SourceFile named = {
      source.name.empty() ? "program.cl" : (source.name[0] == '-' ? "./" : "") + source.name,
      source.text};
  const auto disk = llvm::makeIntrusiveRefCnt<RecordingFileSystem>();
  const auto files = lay_over_disk(disk, named, headers);

  llvm::raw_string_ostream log(reply.log);
  clang::DiagnosticOptions log_style;
  clang::TextDiagnosticPrinter printer(log, log_style);

  const std::vector<std::string> arguments = clang_arguments(named.name, !headers.empty(), options);
  const auto c_arguments =
      llvm::map_to_vector(arguments, [](const std::string& word) { return word.c_str(); });
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  const auto diagnostics =
      clang::CompilerInstance::createDiagnostics(*files, log_style, &printer, false);
  if (!clang::CompilerInvocation::CreateFromArgs(*invocation, c_arguments, *diagnostics)) {
    return nullptr;
  }

  clang::CompilerInstance clang(std::move(invocation));
  clang.setVirtualFileSystem(files);
  clang.createDiagnostics(&printer, /*ShouldOwnClient=*/false);
  clang.setVerboseOutputStream(log);
  EmitIr action(context, reply.cacheable);
  const bool succeeded = clang.ExecuteAction(action);
  reply.dependencies = disk->dependencies();
  return succeeded ? action.takeModule() : nullptr;
}

}  // namespace weft::frontend
