#include "compiler/cpu/lower_kernels.hpp"

#include "base/error.hpp"
#include "compiler/check/describe.hpp"
#include "compiler/check/meetings.hpp"
#include "compiler/check/shared_memory.hpp"
#include "compiler/check/variables.hpp"
#include "compiler/cpu/entry_point.hpp"
#include "compiler/cpu/fibre_entry_point.hpp"
#include "compiler/cpu/optimise.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/guard_divisions.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/verify.hpp"
#include "compiler/spmd/address_spaces.hpp"
#include "compiler/spmd/axis.hpp"
#include "compiler/spmd/batch_trips.hpp"
#include "compiler/spmd/bind_work_item.hpp"
#include "compiler/spmd/checks.hpp"
#include "compiler/spmd/collectives.hpp"
#include "compiler/spmd/cuts.hpp"
#include "compiler/spmd/delays.hpp"
#include "compiler/spmd/execution.hpp"
#include "compiler/spmd/exits.hpp"
#include "compiler/spmd/fields.hpp"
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

constexpr bool for_checks = true;

template <class Unit>
struct Pass {
  std::string_view name;
  std::function<void(Unit&)> run;
  bool is_for_checks = false;
};

template <class Unit>
using Pipeline = std::vector<Pass<Unit>>;

using llvm::Module;

void recover_all_pointers(Module& module, Optimiser& optimiser) {
  lower_exits(module);
  for (llvm::Function* function : functions_with_addresses(module)) {
    recover_pointers(*function, optimiser);
    restore_indices(*function);
  }
}

Pipeline<Module> inlining_pipeline(Optimiser& optimiser, check::Sites& sites) {
  return {
      {"note-exits", [&](Module& all) { check::note_exits(all, sites); }, for_checks},
      {"guard-divisions", ir::guard_divisions},
      {"inline-calls", [&](Module& all) { inline_calls(all, optimiser); }},
      // It lets go of the private arrays, which may hold PTX's addresses.
      {"check-variables", [&](Module& all) { check::check_variables(all, sites, optimiser); },
       for_checks},
      {"recover-pointers", [&](Module& all) { recover_all_pointers(all, optimiser); }},
  };
}

Pipeline<Module> generic_pointer_pipeline(const Module& module, Optimiser& optimiser) {
  const bool is_cuda = ir::has_kernel_with(ir::warps_attribute, module);
  const bool may_wait = is_cuda || ir::has_kernel_with(ir::sub_groups_attribute, module);
  Pipeline<Module> passes;
  if (may_wait) {
    passes.push_back({"mark-implicit-waits",
                      [&, is_cuda](Module& all) { mark_implicit_waits(all, is_cuda, optimiser); }});
  }
  // It skips volatile accesses, so it comes second.
  if (may_wait || ir::has_flag(module, ir::generic_pointers_flag)) {
    passes.push_back(
        {"find-address-spaces", [&](Module& all) { find_address_spaces(all, optimiser); }});
  }
  return passes;
}

/// A guard hides an address from the passes before, and its access from the optimiser after.
Pipeline<Module> checking_pipeline(check::Sites& sites) {
  return {
      {"check-shared-memory", [&](Module& all) { check::check_shared_memory(all, sites); },
       for_checks},
      {"note-meetings", [&](Module& all) { check::note_meetings(all, sites); }, for_checks},
  };
}

Pipeline<Kernel> common_pipeline(Optimiser& optimiser, check::Sites& sites) {
  return {
      {"bind-work-item", bind_work_item},
      {"simplify", [&](Kernel& kernel) { simplify(kernel, optimiser); }},
      {"choose-execution", [&](Kernel& kernel) { choose_execution(kernel, optimiser); }},
      {"thin-out-notes", check::thin_out_notes, for_checks},
      {"describe-checks", [&](Kernel& kernel) { check::describe_checks(kernel, sites); },
       for_checks},
  };
}

Pipeline<Kernel> fibre_pipeline() {
  return {
      {"write-report", write_report},
      {"lower-collectives", [](Kernel& kernel) { lower_to_suspensions(*kernel.function); }},
      {"build-entry-point", build_fibre_entry_point},
      {"start-checks", check::start_checks, for_checks},
  };
}

Pipeline<Kernel> vector_pipeline(Optimiser& optimiser, const Machine& machine, unsigned lanes) {
  return {
      {"lower-collectives", [](Kernel& kernel) { lower_to_cuts(*kernel.function); }},
      {"overlap-delays", overlap_delays},
      {"order-grid-strides", order_grid_strides},
      {"rejoin-loops", [&](Kernel& kernel) { rejoin_loops(*kernel.function, optimiser); }},
      // Before the cut, so that the addresses of private arrays are recomputed and not saved.
      {"place-private-memory", place_private_memory},
      {"split-at-barriers", [&](Kernel& kernel) { split_at_barriers(kernel, optimiser); }},
      {"choose-axis", [&](Kernel& kernel) { choose_axis(kernel, optimiser); }},
      {"split-short-vectors", [&](Kernel& kernel) { split_short_vectors(kernel, optimiser); }},
      {"batch-trips", [&](Kernel& kernel) { batch_trips(kernel, machine, optimiser); }},
      // After batching, which gains more where the neighbours are those of the next trip.
      {"join-fields", [&](Kernel& kernel) { join_fields(kernel, optimiser); }},
      {"plan-regions",
       [&, lanes](Kernel& kernel) { plan_regions(kernel, machine, lanes, optimiser); }},
      {"write-report", write_report},
      {"widen-regions", [&](Kernel& kernel) { widen_regions(kernel, machine); }},
      {"build-entry-point", build_entry_point},
      {"start-checks", check::start_checks, for_checks},
      {"inline-bodies", [&](Kernel& kernel) { inline_bodies(kernel, optimiser); }},
  };
}

}  // namespace

LoweredKernels lower_kernels(llvm::Module& module, std::span<const image::Kernel> kernels,
                             llvm::TargetMachine& machine, image::CpuTarget target, unsigned lanes,
                             image::Purpose purpose, PassObserver observer) {
  if (lanes > most_lanes || (lanes & (lanes - 1)) != 0) {
    fail(Cause::invalid_value, "cannot compile for {} lanes: choose 1, 2, 4, 8, 16, 32 or 64",
         lanes);
  }
  const auto passed = [&](std::string_view name) {
    if (observer) observer(name);
  };
  const bool has_checks = purpose == image::Purpose::checking;
  const auto run_on = [&]<class Unit>(Unit& unit, const Pipeline<Unit>& pipeline) {
    for (const Pass<Unit>& pass : pipeline) {
      if (pass.is_for_checks && !has_checks) continue;
      pass.run(unit);
      passed(pass.name);
    }
  };
  Optimiser optimiser(machine);
  check::Sites sites(module);
  run_on(module, inlining_pipeline(optimiser, sites));
  run_on(module, generic_pointer_pipeline(module, optimiser));
  run_on(module, checking_pipeline(sites));
  Callees callees = find_callees(module);
  bind_callees(callees);
  for (llvm::Function* callee : callees.functions) lower_to_suspensions(*callee);
  passed("bind-callees");

  LoweredKernels lowered;
  const Machine vector_unit = machine_for(target);
  for (const image::Kernel& info : kernels) {
    Kernel kernel{.info = info, .callees = callees, .function = module.getFunction(info.name)};
    run_on(kernel, common_pipeline(optimiser, sites));
    run_on(kernel,
           kernel.needs_fibres ? fibre_pipeline() : vector_pipeline(optimiser, vector_unit, lanes));
    lowered.kernels.push_back(describe_entry_point(kernel));
    lowered.report += kernel.report;
  }
  if (has_checks) lower_checks(module);
  ir::verify_lowered(module, ir::DebugInfo::ignored,
                     "Weft's vectoriser made invalid code, which is a bug in Weft");
  optimise(module, optimiser);
  passed("optimise");
  return lowered;
}

}  // namespace weft::cpu
