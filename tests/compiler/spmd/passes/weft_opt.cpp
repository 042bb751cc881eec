// weft-opt lowers a file of kernel IR, and prints the module as one pass leaves it.

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include "base/error.hpp"
#include "compiler/check/prepare.hpp"
#include "compiler/cpu/lower_kernels.hpp"
#include "compiler/cpu/retarget.hpp"
#include "compiler/ir/intrinsics.hpp"

namespace {

using namespace llvm;

cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("<kernel IR>"));
cl::opt<std::string> after("after", cl::desc("Print the module after this pass, not the report"));
cl::opt<std::string> target_name("cpu", cl::init("avx512"), cl::desc("The CPU target"));
cl::opt<bool> checks("checks", cl::desc("Build the checks of `weft check` in"));
cl::opt<unsigned> lanes("lanes", cl::desc("Force this vector width"));

weft::image::Kernel describe(const Function& function) {
  weft::image::Kernel kernel{.name = function.getName().str()};
  for (const Argument& argument : function.args()) {
    const bool is_buffer = argument.getType()->isPointerTy() && !argument.hasByValAttr();
    kernel.arguments.push_back({.kind = is_buffer ? weft::image::ArgumentKind::global_pointer
                                                  : weft::image::ArgumentKind::value,
                                .offset = 128 * argument.getArgNo()});
  }
  return kernel;
}

void lower(Module& module) {
  using weft::image::Purpose;
  const weft::image::CpuTarget target = weft::image::parse_cpu_target(target_name);
  const auto machine = weft::cpu::make_target_machine(target);
  weft::cpu::retarget(module, *machine);
  if (checks) weft::check::preserve_source(module);
  std::vector<weft::image::Kernel> kernels;
  for (const Function& function : module) {
    if (weft::ir::is_kernel(function)) kernels.push_back(describe(function));
  }
  const auto lowered = weft::cpu::lower_kernels(
      module, kernels, *machine, target, lanes, checks ? Purpose::checking : Purpose::speed,
      [&](std::string_view pass) {
        if (verifyModule(module, &errs()))
          weft::fail(weft::Cause::internal, "{} broke the IR", pass);
        if (pass == after) outs() << module;
      });
  if (after.empty()) outs() << lowered.report;
}

}  // namespace

int main(int argc, char** argv) try {
  cl::ParseCommandLineOptions(argc, argv);
  LLVMContext context;
  SMDiagnostic problem;
  const auto module = parseIRFile(input, problem, context);
  if (!module) {
    problem.print(argv[0], errs());
    return 1;
  }
  lower(*module);
  return 0;
} catch (const weft::Error& error) {
  errs() << error.what() << '\n';
  return 1;
}
