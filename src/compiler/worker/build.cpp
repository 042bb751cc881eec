#include "compiler/worker/build.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/BuryPointer.h>

#include "base/error.hpp"
#include "compiler/cpu/native_code.hpp"
#include "compiler/frontend/complete_program.hpp"
#include "compiler/frontend/cuda.hpp"
#include "compiler/frontend/describe_kernels.hpp"
#include "compiler/frontend/gpu_limits.hpp"
#include "compiler/frontend/kernel_ir.hpp"
#include "compiler/frontend/opencl_c.hpp"
#include "compiler/frontend/opencl_model.hpp"
#include "compiler/frontend/ptx/read_unit.hpp"
#include "compiler/frontend/spir.hpp"
#include "compiler/frontend/sycl/sycl.hpp"
#include "compiler/frontend/variables.hpp"
#include "compiler/ir/bitcode.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/line_tables.hpp"
#include "compiler/ir/prune.hpp"
#include "compiler/ir/sources.hpp"
#include "compiler/ptx/gpu_code.hpp"
#include "image/gpu_options.hpp"
#include "image/opencl_features.hpp"

namespace weft::compiler {
namespace {

using image::Stage;
using image::Verdict;

/// Sends LLVM's errors to the build log. Its warnings are about the optimiser, not the program.
class ErrorLogger : public llvm::DiagnosticHandler {
 public:
  explicit ErrorLogger(std::string& log) : log_(log) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() == llvm::DS_Error) {
      llvm::DiagnosticPrinterRawOStream printer(log_);
      diagnostic.print(printer << "error: ");
      printer << '\n';
    }
    return true;
  }

 private:
  llvm::raw_string_ostream log_;
};

frontend::Options options_of(const image::Request& request) {
  frontend::Options options = frontend::parse_options(request.options);
  options.describes_variables |= request.purpose == image::Purpose::debugging;
  if (options.create_library && request.source) {
    fail(Cause::invalid_value, "option '-create-library' is only for linking");
  }
  return options;
}

/// Gives the module of its kernels, and puts any functions that it offers in the reply.
std::unique_ptr<llvm::Module> compile_sycl(const image::SyclUnit& unit, llvm::LLVMContext& context,
                                           image::Reply& reply) {
  auto [kernels, exports] = frontend::sycl::compile(unit, context, reply.log);
  if (exports) {
    reply.library = {.stage = Stage::object, .ir = ir::write_bitcode(*exports)};
    frontend::sycl::list_externals(*exports, *reply.library);
  }
  return std::move(kernels);
}

const std::string& ir_for(const image::Request& request, const image::Image& input) {
  const bool takes_variant = request.gpu && input.gpu_variant &&
                             input.gpu_variant->target.runs_on(request.gpu->capability);
  return takes_variant ? input.gpu_variant->ir : input.ir;
}

/// Clang has given a source its options. Stored IR gets the one that can still be changed.
void limit_registers(llvm::Module& program, const frontend::Options& options) {
  for (const llvm::StringRef option : options.gpu_options) {
    const auto [name, value] = option.split('=');
    if (name != llvm::StringRef(image::gpu_option::most_registers)) continue;
    for (llvm::Function& function : program) function.addFnAttr(name, value);
  }
}

void note_debugging(llvm::Module& source, const image::Request& request,
                    const frontend::Options& options) {
  if (options.keeps_lines) source.addModuleFlag(llvm::Module::Max, ir::keep_lines_flag, 1);
  if (options.is_for_debugger) source.addModuleFlag(llvm::Module::Max, ir::for_debugger_flag, 1);
  if (!options.keeps_lines && !options.describes_variables) return;
  std::vector<image::SourceFile> given = request.headers;
  if (request.source) given.push_back(*request.source);
  if (request.ptx) given.push_back(*request.ptx);
  ir::locate_sources(source, given);
}

/// The source and the inputs as one module, or null after an error.
std::unique_ptr<llvm::Module> gather_program(const image::Request& request,
                                             const frontend::Options& options,
                                             llvm::LLVMContext& context, image::Reply& reply) {
  std::unique_ptr<llvm::Module> program;
  if (request.source) {
    reply.log += options.warnings;
    program = compile_opencl_c(*request.source, request.headers, options, context, reply);
    if (!program) return nullptr;
    frontend::make_kernel_ir(*program);
    if (options.standard == "CL3.0") allow_later_model(*program, options);
  } else if (request.spir) {
    program = frontend::read_spir(*request.spir, options, context);
    frontend::make_kernel_ir(*program);
    allow_later_model(*program, options);
  } else if (request.cuda) {
    program = frontend::read_cuda(*request.cuda, request.stage, context, reply);
    if (!program) return nullptr;
  } else if (request.sycl) {
    program = compile_sycl(*request.sycl, context, reply);
    if (!program) return nullptr;
  } else if (request.ptx) {
    program = frontend::ptx::read_unit(*request.ptx, context, reply.log);
    if (!program) return nullptr;
  }
  // No later pass needs its values to have names, unless it is to report them.
  if (request.source) context.setDiscardValueNames(request.purpose != image::Purpose::checking);
  const bool wants_all = request.only_kernel.empty();
  const auto is_wanted = [&](llvm::StringRef name) {
    name.consume_back(image::partial_twin_suffix);
    return name == request.only_kernel;
  };
  if (program && !wants_all) ir::keep_kernels(*program, is_wanted);
  if (program) note_debugging(*program, request, options);
  for (const image::Image& input : request.inputs) {
    const std::string& bitcode = ir_for(request, input);
    auto module = wants_all ? ir::read_bitcode(bitcode, context)
                            : ir::read_bitcode(bitcode, context, is_wanted);
    if (!program) {
      program = std::move(module);
    } else if (llvm::Linker::linkModules(*program, std::move(module))) {
      return nullptr;
    }
  }
  if (!program) fail(Cause::invalid_image, "there is no source and no binary to build");
  if (!wants_all && program->getFunction(request.only_kernel) == nullptr) {
    fail(Cause::invalid_value, "the program has no kernel '{}'", request.only_kernel);
  }
  if (!request.inputs.empty()) limit_registers(*program, options);
  if (options.flush_denormals) {
    // Linking takes the minimum, so a program flushes only if all its parts allow it.
    program->setModuleFlag(llvm::Module::Min, ir::flush_denormals_flag, 1U);
  }
  return program;
}

bool defers_code(const image::Request& request, const llvm::Module& program,
                 const image::Image& image) {
  return request.defers_from_kernels && !request.gpu &&
         image.kernels.size() >= *request.defers_from_kernels && cpu::kernels_stand_alone(program);
}

bool try_build(const image::Request& request, llvm::LLVMContext& context, image::Reply& reply) {
  const frontend::Options options = options_of(request);
  std::unique_ptr<llvm::Module> program = gather_program(request, options, context, reply);
  if (!program) return false;

  image::Image& image = reply.image;
  image.stage = options.create_library ? Stage::library : request.stage;
  frontend::sycl::list_externals(*program, image);
  image.global_bytes = frontend::count_global_bytes(*program);
  if (request.sycl && program->empty() && !reply.library) return true;  // The image has no IR.
  if (request.sycl && !image.imports.empty()) image.stage = Stage::object;
  std::string errors;
  if (image.stage == Stage::executable) {
    errors = frontend::complete_program(*program);
    image.exports = image.imports = image.constants = {};
  } else if (request.cuda) {
    errors = frontend::unsupported_constructs(*program);
  }
  image.variables = frontend::describe_variables(*program, errors);
  image.kernels = frontend::describe_kernels(*program);
  image.compute_capability = frontend::compute_capability_of(*program);
  if (image.compute_capability != 0 && image.stage == Stage::executable) {
    errors += frontend::exceeded_gpu_limits(*program, image);
  }
  reply.log += errors;
  if (!errors.empty()) return false;
  image.ir = ir::write_bitcode(*program);

  const bool needs_code = image.stage == Stage::executable && !(request.sycl && program->empty()) &&
                          !defers_code(request, *program, image);
  if (needs_code && request.gpu) {
    ir::forget_variables(*program);
    ptx::generate_gpu_code(*program, request, reply);
  } else if (needs_code) {
    cpu::generate_native_code(*program, request, reply);
  } else if (request.listing == image::Listing::ir) {
    llvm::raw_string_ostream(reply.listing) << *program;
  }
  llvm::BuryPointer(std::move(program));  // The process is about to end, which frees it faster.
  return !context.getDiagHandlerPtr()->HasErrors;
}

Verdict verdict_for(Cause cause) {
  if (cause == Cause::invalid_value) return Verdict::bad_options;
  return cause == Cause::invalid_image ? Verdict::bad_input : Verdict::failed;
}

}  // namespace

image::Reply build(const image::Request& request, llvm::LLVMContext& context) {
  image::Reply reply;
  context.setDiagnosticHandler(std::make_unique<ErrorLogger>(reply.log));
  try {
    reply.verdict = try_build(request, context, reply) ? Verdict::built : Verdict::failed;
  } catch (const Error& error) {
    reply.verdict = verdict_for(error.cause());
    reply.log += fmt::format("error: {}\n", error.what());
  }
  context.setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
  if (reply.verdict != Verdict::built) {
    reply.image = {};
    reply.library.reset();
  }
  return reply;
}

}  // namespace weft::compiler
