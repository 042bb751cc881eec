#include "compiler/cpu/retarget.hpp"

#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include <mutex>
#include <string>

#include "base/error.hpp"

namespace weft::cpu {
namespace {

struct Processor {
  const char* triple;
  const char* level;
  const char* features;
};

Processor processor_of(image::CpuTarget target) {
  constexpr const char* x86 = "x86_64-unknown-linux-gnu";
  constexpr const char* arm = "aarch64-unknown-linux-gnu";
  switch (target) {
    case image::CpuTarget::sse2:
      return {x86, "x86-64", ""};
    case image::CpuTarget::sse4:
      return {x86, "x86-64-v2", ""};
    case image::CpuTarget::avx2:
      return {x86, "x86-64-v3", ""};
    case image::CpuTarget::avx512:
      return {x86, "x86-64-v4", "-prefer-256-bit"};
    case image::CpuTarget::neon:
      return {arm, "generic", "+neon"};
    case image::CpuTarget::sve256:
    case image::CpuTarget::sve512:
      return {arm, "generic", "+neon,+sve"};
  }
  fail(Cause::internal, "unknown CPU target");
}

/// Only the back end in use is set up, since each costs start-up time.
void initialise_back_end(const llvm::Triple& triple) {
  if (triple.isX86()) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
  } else {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
  }
}

}  // namespace

std::unique_ptr<llvm::TargetMachine> make_target_machine(image::CpuTarget target) {
  const Processor processor = processor_of(target);
  const llvm::Triple triple(processor.triple);
  static std::mutex registry;
  const std::scoped_lock lock(registry);
  initialise_back_end(triple);

  std::string error;
  const llvm::Target* back_end = llvm::TargetRegistry::lookupTarget(triple, error);
  if (back_end == nullptr) fail(Cause::internal, "{}", error);
  llvm::TargetOptions options;
  options.TrapUnreachable = true;  // The device recovers from a trap, but not from a wild jump.
  return std::unique_ptr<llvm::TargetMachine>(
      back_end->createTargetMachine(triple, processor.level, processor.features, options,
                                    llvm::Reloc::PIC_, {}, llvm::CodeGenOptLevel::Default));
}

void retarget(llvm::Module& module, const llvm::TargetMachine& machine) {
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  module.setPICLevel(llvm::PICLevel::BigPIC);
  for (llvm::Function& function : module) {
    // Without "min-legal-vector-width", every vector width of the target is legal.
    for (const char* name :
         {"target-cpu", "target-features", "frame-pointer", "min-legal-vector-width"}) {
      function.removeFnAttr(name);
    }
    if (function.isDeclaration()) continue;
    // Both turn a fault in the program into a fault of the processor, which the device reports.
    function.addFnAttr(llvm::Attribute::NullPointerIsValid);
    function.addFnAttr("probe-stack", "inline-asm");
    // A refined estimate can be 3 ulp out, and even relaxed division is allowed only 2.5.
    function.addFnAttr("reciprocal-estimates", "!vec-divf");
  }
}

void state_register_length(llvm::Module& module, image::CpuTarget target) {
  constexpr unsigned granule_bytes = 16;
  if (!is_arm(target) || vector_bytes(target) == granule_bytes) return;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.addFnAttr(llvm::Attribute::getWithVScaleRangeArgs(
        module.getContext(), vector_bytes(target) / granule_bytes, /*MaxValue=*/0));
  }
}

}  // namespace weft::cpu
