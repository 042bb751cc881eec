#include "compiler/cpu/native_code.hpp"

#include <llvm/Support/Threading.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <algorithm>
#include <atomic>
#include <future>

#include "compiler/builtins/link_textures.hpp"
#include "compiler/check/prepare.hpp"
#include "compiler/cpu/bind_math.hpp"
#include "compiler/cpu/computed_gotos.hpp"
#include "compiler/cpu/emit.hpp"
#include "compiler/cpu/flush_denormals.hpp"
#include "compiler/cpu/lower_kernels.hpp"
#include "compiler/cpu/retarget.hpp"
#include "compiler/cpu/scopes.hpp"
#include "compiler/cpu/shared_object.hpp"
#include "compiler/cpu/stack_bound.hpp"
#include "compiler/cpu/variables.hpp"
#include "compiler/debug/frames.hpp"
#include "compiler/debug/lower_kernels.hpp"
#include "compiler/frontend/ptx/read_assembly.hpp"
#include "compiler/ir/bitcode.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/line_tables.hpp"
#include "compiler/ir/prune.hpp"
#include "compiler/ir/sources.hpp"
#include "compiler/ir/specialise.hpp"
#include "compiler/spmd/inline_calls.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {
namespace {

/// Kernels differ in size. More batches even that out, and each costs a few milliseconds.
constexpr std::size_t batches_per_thread = 3;

std::string listing_of(const llvm::Module& module, llvm::TargetMachine& machine,
                       image::Listing listing) {
  std::string text;
  if (listing == image::Listing::ir) {
    llvm::raw_string_ostream(text) << module;
  } else if (listing == image::Listing::assembly) {
    text = emit(*llvm::CloneModule(module), machine, llvm::CodeGenFileType::AssemblyFile);
  }
  return text;
}

/// Some of a program's kernels, compiled apart from the others.
struct Batch {
  std::span<const image::Kernel> kernels;
  LoweredKernels lowered;
  std::string listing;
  std::vector<std::string> objects;
};

/// Each batch would have its own copy of a function, at an address of its own.
bool takes_function_addresses(const llvm::Module& module) {
  return any_of(module, [](const llvm::Function& function) { return function.hasAddressTaken(); });
}

/// Profilers demangle a symbol only if it is nothing but a mangled name.
void name_for_profilers(llvm::Module& module, Batch& batch) {
  // A table of its labels can keep another batch's kernel here, under the name that it will take.
  for (llvm::Function& function : module) {
    if (ir::is_kernel(function) && !function.isDeclaration()) {
      function.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
  }
  for (auto [info, kernel] : llvm::zip(batch.kernels, batch.lowered.kernels)) {
    if (!info.name.starts_with("_Z") || module.getNamedValue(info.name) != nullptr) continue;
    module.getFunction(kernel.symbol)->setName(info.name);
    kernel.symbol = info.name;
  }
}

void read_assembly(llvm::Module& module, bool is_for_debugger) {
  if (!frontend::ptx::has_assembly(module)) return;
  spmd::Optimiser optimiser;
  (is_for_debugger ? debug::inline_calls : spmd::inline_calls)(module, optimiser);
  frontend::ptx::read_assembly(module);
}

void compile(Batch& batch, llvm::Module& module, const image::Request& request,
             std::size_t threads) {
  const auto machine = make_target_machine(request.target);
  ir::specialise(module, /*architecture=*/0, request.constants);
  expand_computed_gotos(module);
  const bool is_for_debugger = debug::is_wanted(module, request.purpose);
  (is_for_debugger ? debug::prepare : ir::forget_variables)(module);
  // Reading assembly inlines and simplifies, so this cannot wait for the other passes.
  if (request.purpose == image::Purpose::checking) check::preserve_source(module);
  read_assembly(module, is_for_debugger);
  builtins::link_cpu_textures(module);
  retarget(module, *machine);
  choose_scopes(module);
  export_variables(module);
  batch.lowered = is_for_debugger ? debug::lower_kernels(module, batch.kernels, *machine)
                                  : lower_kernels(module, batch.kernels, *machine, request.target,
                                                  request.lanes, request.purpose);
  bind_math(module, request.target);
  state_register_length(module, request.target);
  for (image::NativeKernel& kernel : batch.lowered.kernels) {
    llvm::Function& entry = *module.getFunction(kernel.symbol);
    flush_denormals_if_allowed(entry);
    kernel.stack_bytes = stack_bound(entry);
  }
  if (!is_for_debugger) {
    name_for_profilers(module, batch);
    ir::finish_line_tables(module, llvm::DICompileUnit::LineTablesOnly);
  }
  if (!module.debug_compile_units().empty()) {
    ir::export_sources(module);
    // valgrind 3.19 gives up on a program if any part of it has Clang's DWARF 5.
    module.setModuleFlag(llvm::Module::Max, "Dwarf Version", 4U);
  }
  batch.listing = listing_of(module, *machine, request.listing);
  const bool stays_whole = is_for_debugger || takes_function_addresses(module);
  batch.objects = emit_in_parallel(module, *machine, request.target, stays_whole ? 1 : threads);
}

/// LLVM serves one thread in each context, so every batch reads its own copy of the IR.
void compile_in_parallel(std::span<Batch> batches, std::size_t threads, std::string_view bitcode,
                         const image::Request& request) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < batches.size(); index = next++) {
      llvm::LLVMContext context;
      const auto module = ir::read_bitcode(bitcode, context, [&](llvm::StringRef name) {
        return std::ranges::count(batches[index].kernels, name, &image::Kernel::name) != 0;
      });
      ir::remove_unused(*module);
      compile(batches[index], *module, request, /*threads=*/1);
    }
  };
  std::vector<std::future<void>> helpers(threads - 1);
  // Where no thread can be started, the work is deferred and finds nothing left.
  for (auto& helper : helpers) {
    helper = std::async(std::launch::async | std::launch::deferred, work);
  }
  work();
  for (auto& helper : helpers) helper.get();
}

std::vector<Batch> divide(std::span<const image::Kernel> kernels, std::size_t count) {
  std::vector<Batch> batches(count);
  for (Batch& batch : batches) {
    batch.kernels = kernels.first(kernels.size() / count--);
    kernels = kernels.subspan(batch.kernels.size());
  }
  return batches;
}

}  // namespace

bool kernels_stand_alone(const llvm::Module& module) {
  return !takes_function_addresses(module) && none_of(module.globals(), is_program_variable);
}

void generate_native_code(llvm::Module& module, const image::Request& request,
                          image::Reply& reply) {
  const std::span<const image::Kernel> kernels = reply.image.kernels;
  const std::size_t cores =
      std::min(llvm::hardware_concurrency().compute_thread_count(), image::most_compiler_threads);
  const std::size_t threads = std::min(cores, kernels.size());
  const bool is_whole =
      threads <= 1 || request.listing != image::Listing::none || takes_function_addresses(module);
  std::vector<Batch> batches =
      divide(kernels, is_whole ? 1 : std::min(kernels.size(), threads * batches_per_thread));
  if (is_whole) {
    compile(batches.front(), module, request, cores);
  } else {
    compile_in_parallel(batches, threads, reply.image.ir, request);
  }

  image::NativeCode native = {.abi_version = image::abi_stamp(request.purpose),
                              .target = request.target};
  std::vector<std::string> objects;
  for (Batch& batch : batches) {
    std::ranges::move(batch.lowered.kernels, std::back_inserter(native.kernels));
    std::ranges::move(batch.objects, std::back_inserter(objects));
    reply.listing += batch.listing;
    if (request.report) reply.report += batch.lowered.report;
  }
  native.shared_object = link_shared_object(objects, request.target);
  reply.image.native = std::move(native);
}

}  // namespace weft::cpu
