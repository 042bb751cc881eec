// weft-pass runs one of the passes that come before or after lowering, and prints the module.

#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>

#include <functional>
#include <map>

#include "compiler/cpu/bind_math.hpp"
#include "compiler/frontend/expand_powers.hpp"
#include "compiler/frontend/kernel_ir.hpp"

namespace {

using namespace llvm;

cl::opt<std::string> input(cl::Positional, cl::Required, cl::desc("<IR>"));
cl::opt<std::string> pass("pass", cl::Required, cl::desc("The pass to run"));
cl::opt<std::string> target("cpu", cl::init("avx2"), cl::desc("The CPU target"));

const std::map<std::string, std::function<void(Module&)>> passes = {
    {"make-kernel-ir", weft::frontend::make_kernel_ir},
    {"expand-powers", weft::frontend::expand_powers},
    {"bind-math",
     [](Module& module) { weft::cpu::bind_math(module, weft::image::parse_cpu_target(target)); }},
};

}  // namespace

int main(int argc, char** argv) {
  cl::ParseCommandLineOptions(argc, argv);
  LLVMContext context;
  SMDiagnostic problem;
  const auto module = parseIRFile(input, problem, context);
  if (!module) {
    problem.print(argv[0], errs());
    return 1;
  }
  passes.at(pass)(*module);
  outs() << *module;
  return verifyModule(*module, &errs()) ? 1 : 0;
}
