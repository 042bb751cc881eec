#include "compiler/cpu/lower_kernels.hpp"

#include <llvm/IR/Verifier.h>

#include "base/error.hpp"
#include "compiler/cpu/entry_point.hpp"
#include "compiler/cpu/guard_divisions.hpp"
#include "compiler/cpu/optimise.hpp"
#include "compiler/spmd/bind_work_item.hpp"
#include "compiler/spmd/inline_calls.hpp"
#include "compiler/spmd/plan.hpp"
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

std::vector<Pass> kernel_pipeline(Optimiser& optimiser, const Machine& machine, unsigned lanes) {
  return {
      {"bind-work-item", bind_work_item},
      {"simplify", [&](Kernel& kernel) { simplify(kernel, optimiser); }},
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
                             PassObserver observer) {
  if (lanes > most_lanes || (lanes & (lanes - 1)) != 0) {
    fail(Cause::invalid_value, "cannot compile for {} lanes: choose 1, 2, 4, 8, 16, 32 or 64",
         lanes);
  }
  const auto passed = [&](std::string_view name) {
    if (observer) observer(name);
  };
  Optimiser optimiser(machine);
  guard_divisions(module);
  passed("guard-divisions");
  inline_calls(module, optimiser);
  passed("inline-calls");

  LoweredKernels lowered;
  const Machine vector_unit = machine_for(target);
  const std::vector<Pass> pipeline = kernel_pipeline(optimiser, vector_unit, lanes);
  for (const image::Kernel& info : kernels) {
    Kernel kernel{.info = info, .function = module.getFunction(info.name)};
    for (const Pass& pass : pipeline) {
      pass.run(kernel);
      passed(pass.name);
    }
    lowered.kernels.push_back(describe_entry_point(kernel));
    lowered.report += kernel.report;
  }
  verify(module);
  optimise(module, optimiser);
  passed("optimise");
  return lowered;
}

}  // namespace weft::cpu
