#include "compiler/ptx/lower_kernels.hpp"

#include <functional>

#include "compiler/builtins/link_builtins.hpp"
#include "compiler/builtins/link_textures.hpp"
#include "compiler/ir/guard_divisions.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/line_tables.hpp"
#include "compiler/ir/verify.hpp"
#include "compiler/ptx/address_spaces.hpp"
#include "compiler/ptx/arithmetic.hpp"
#include "compiler/ptx/atomics.hpp"
#include "compiler/ptx/cache_advice.hpp"
#include "compiler/ptx/conversions.hpp"
#include "compiler/ptx/copies.hpp"
#include "compiler/ptx/driver_services.hpp"
#include "compiler/ptx/entries.hpp"
#include "compiler/ptx/functions.hpp"
#include "compiler/ptx/inline_calls.hpp"
#include "compiler/ptx/launch.hpp"
#include "compiler/ptx/link_library.hpp"
#include "compiler/ptx/optimise.hpp"
#include "compiler/ptx/orders.hpp"
#include "compiler/ptx/parameters.hpp"
#include "compiler/ptx/refusals.hpp"
#include "compiler/ptx/symbols.hpp"
#include "compiler/ptx/target.hpp"
#include "compiler/spmd/pointers.hpp"

namespace weft::ptx {

using namespace llvm;

namespace {

struct Pass {
  std::string_view name;
  std::function<void(Module&)> run;
  std::optional<Convention> only_for;
};

std::uint64_t library_local_bytes(const Function& entry) {
  std::uint64_t bytes = 0;
  for (const Value* value : reached_from(entry)) {
    if (!ir::is_local_variable(value)) continue;
    const auto& variable = *cast<GlobalVariable>(value);
    if (ir::belongs_to_library(variable)) {
      bytes += entry.getDataLayout().getTypeAllocSize(variable.getValueType());
    }
  }
  return bytes;
}

}  // namespace

std::vector<image::GpuKernel> lower_kernels(Module& module, const image::Image& image,
                                            TargetMachine& machine, image::GpuTarget target,
                                            Convention convention,
                                            function_ref<void(std::string_view)> passed) {
  std::vector<image::GpuKernel> kernels;
  spmd::Optimiser optimiser(machine);
  const std::vector<Pass> pipeline = {
      {"choose-symbols", [&](Module& each) { kernels = choose_symbols(each, image, convention); }},
      {"print-through-driver", print_through_driver, Convention::driver},
      {"guard-divisions", ir::guard_divisions},
      {"recover-pointers",
       [&](Module& each) {
         for (Function* function : spmd::functions_with_addresses(each))
           spmd::recover_pointers(*function, optimiser);
       }},
      {"link-textures", convention == Convention::driver ? builtins::link_driver_textures
                                                         : builtins::link_gpu_textures},
      // These know built-ins by their names, so nothing may be inlined before them.
      {"link-library", [&](Module& each) { link_library(each, target, convention); }},
      {"follow-cache-advice", [&](Module& each) { follow_cache_advice(each, optimiser); }},
      {"choose-orders", choose_orders},
      {"relax-arithmetic", relax_arithmetic},
      {"restore-conversions", restore_conversions},
      {"link-builtins", builtins::link_gpu_builtins},
      {"build-entries", [&](Module& each) { build_entries(each, image.kernels, kernels); }},
      {"flatten-address-spaces", flatten_address_spaces},
      {"retarget", [&](Module& each) { retarget(each, machine); }},
      {"inline-calls", [&](Module& each) { inline_calls(each, optimiser); }},
      {"qualify-parameters", [&](Module& each) { qualify_parameters(each, optimiser); }},
      {"optimise", [&](Module& each) { optimise(each, optimiser); }},
      {"refuse-what-ptx-lacks", refuse_what_ptx_lacks},
      {"use-read-only-cache", use_read_only_cache},
      // Only now is it known which kernels have a use for it.
      {"bind-launch", bind_launch},
      {"expand-copies", expand_copies},
      {"lower-atomics", lower_atomics},
      {"lower-rough-divisions", lower_rough_divisions},
      {"declare-managed-variables", declare_managed_variables, Convention::driver},
  };
  for (const Pass& pass : pipeline) {
    if (pass.only_for.value_or(convention) != convention) continue;
    pass.run(module);
    if (passed) passed(pass.name);
  }
  // With any fuller kind, the driver would not optimise.
  ir::finish_line_tables(module, DICompileUnit::DebugDirectivesOnly);
  ir::verify_lowered(module, ir::DebugInfo::ignored,
                     "Weft made invalid code for the GPU, which is a bug in Weft");
  for (image::GpuKernel& kernel : kernels) {
    kernel.library_local_bytes = library_local_bytes(*module.getFunction(kernel.symbol));
  }
  return kernels;
}

}  // namespace weft::ptx
