#include "compiler/cpu/lower_kernels.hpp"

#include <llvm/IR/Verifier.h>

#include "base/error.hpp"
#include "compiler/cpu/entry_point.hpp"
#include "compiler/cpu/fibre_entry_point.hpp"
#include "compiler/cpu/optimise.hpp"
#include "compiler/ir/guard_divisions.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/address_spaces.hpp"
#include "compiler/spmd/bind_work_item.hpp"
#include "compiler/spmd/collectives.hpp"
#include "compiler/spmd/cuts.hpp"
#include "compiler/spmd/delays.hpp"
#include "compiler/spmd/execution.hpp"
#include "compiler/spmd/exits.hpp"
#include "compiler/spmd/grid_strides.hpp"
#include "compiler/spmd/implicit_waits.hpp"
#include "compiler/spmd/indices.hpp"
#include "compiler/spmd/inline_calls.hpp"
#include "compiler/spmd/plan.hpp"
#include "compiler/spmd/pointers.hpp"
#include "compiler/spmd/private_memory.hpp"
#include "compiler/spmd/report.hpp"
#include "compiler/spmd/short_vectors.hpp"
#include "compiler/spmd/simplify.hpp"
#include "compiler/spmd/split_at_barriers.hpp"
#include "compiler/spmd/widen.hpp"

namespace weft::cpu {

using namespace spmd;

namespace {

constexpr unsigned most_lanes = 64;

struct Pass {
  std::string_view name;
  std::function<void(Kernel&)> run;
};

using Pipeline = std::vector<Pass>;

Pipeline common_pipeline(Optimiser& optimiser) {
  return {
      {"bind-work-item", bind_work_item},
      {"simplify", [&](Kernel& kernel) { simplify(kernel, optimiser); }},
      {"choose-execution", [&](Kernel& kernel) { choose_execution(kernel, optimiser); }},
  };
}

Pipeline fibre_pipeline() {
  return {
      {"write-report", write_report},
      {"lower-collectives", [](Kernel& kernel) { lower_to_suspensions(*kernel.function); }},
      {"build-entry-point", build_fibre_entry_point},
  };
}

Pipeline vector_pipeline(Optimiser& optimiser, const Machine& machine, unsigned lanes) {
  return {
      {"lower-collectives", [](Kernel& kernel) { lower_to_cuts(*kernel.function); }},
      {"overlap-delays", overlap_delays},
      {"order-grid-strides", order_grid_strides},
      {"rejoin-loops", [&](Kernel& kernel) { rejoin_loops(*kernel.function, optimiser); }},
      // Before the cut, so that the addresses of private arrays are recomputed and not saved.
      {"place-private-memory", place_private_memory},
      {"split-at-barriers", [&](Kernel& kernel) { split_at_barriers(kernel, optimiser); }},
      {"split-short-vectors", [&](Kernel& kernel) { split_short_vectors(kernel, optimiser); }},
      {"plan-regions",
       [&, lanes](Kernel& kernel) { plan_regions(kernel, machine, lanes, optimiser); }},
      {"write-report", write_report},
      {"widen-regions", [&](Kernel& kernel) { widen_regions(kernel, machine); }},
      {"build-entry-point", build_entry_point},
      {"inline-bodies", [&](Kernel& kernel) { inline_bodies(kernel, optimiser); }},
  };
}

bool has_kernel_with(llvm::StringRef attribute, const llvm::Module& module) {
  return llvm::any_of(
      module, [&](const llvm::Function& function) { return function.hasFnAttribute(attribute); });
}

/// Broken IR could be compiled to wrong answers without a word.
void verify(const llvm::Module& module) {
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  bool has_broken_lines = false;
  if (llvm::verifyModule(module, &stream, &has_broken_lines)) {
    fail(Cause::internal, "Weft's vectoriser made invalid code, which is a bug in Weft:\n{}",
         problems);
  }
}

}  // namespace

LoweredKernels lower_kernels(llvm::Module& module, std::span<const image::Kernel> kernels,
                             llvm::TargetMachine& machine, image::CpuTarget target, unsigned lanes,
                             [[maybe_unused]] image::Purpose purpose, PassObserver observer) {
  if (lanes > most_lanes || (lanes & (lanes - 1)) != 0) {
    fail(Cause::invalid_value, "cannot compile for {} lanes: choose 1, 2, 4, 8, 16, 32 or 64",
         lanes);
  }
  const auto passed = [&](std::string_view name) {
    if (observer) observer(name);
  };
  Optimiser optimiser(machine);
  ir::guard_divisions(module);
  passed("guard-divisions");
  inline_calls(module, optimiser);
  passed("inline-calls");
  lower_exits(module);
  for (llvm::Function* function : functions_with_addresses(module)) {
    recover_pointers(*function, optimiser);
    restore_indices(*function);
  }
  passed("recover-pointers");
  const bool is_cuda = has_kernel_with(ir::warps_attribute, module);
  if (is_cuda || has_kernel_with(ir::sub_groups_attribute, module)) {
    mark_implicit_waits(module, /*are_warps_in_step=*/is_cuda, optimiser);
    passed("mark-implicit-waits");
    find_address_spaces(module, optimiser);  // It skips volatile accesses, so it comes second.
    passed("find-address-spaces");
  }
  Callees callees = find_callees(module);
  bind_callees(callees);
  for (llvm::Function* callee : callees.functions) lower_to_suspensions(*callee);
  passed("bind-callees");

  LoweredKernels lowered;
  const Machine vector_unit = machine_for(target);
  for (const image::Kernel& info : kernels) {
    Kernel kernel{.info = info, .callees = callees, .function = module.getFunction(info.name)};
    const auto run = [&](const Pipeline& pipeline) {
      for (const Pass& pass : pipeline) {
        pass.run(kernel);
        passed(pass.name);
      }
    };
    run(common_pipeline(optimiser));
    run(kernel.needs_fibres ? fibre_pipeline() : vector_pipeline(optimiser, vector_unit, lanes));
    lowered.kernels.push_back(describe_entry_point(kernel));
    lowered.report += kernel.report;
  }
  verify(module);
  optimise(module, optimiser);
  passed("optimise");
  return lowered;
}

}  // namespace weft::cpu
