#include "compiler/debug/lower_kernels.hpp"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>

#include "base/demangle.hpp"
#include "compiler/cpu/entry_point.hpp"
#include "compiler/cpu/fibre_entry_point.hpp"
#include "compiler/cpu/optimise.hpp"
#include "compiler/debug/frames.hpp"
#include "compiler/debug/variables.hpp"
#include "compiler/debug/waits.hpp"
#include "compiler/ir/building.hpp"
#include "compiler/ir/flags.hpp"
#include "compiler/ir/guard_divisions.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/verify.hpp"
#include "compiler/spmd/address_spaces.hpp"
#include "compiler/spmd/bind_work_item.hpp"
#include "compiler/spmd/collectives.hpp"
#include "compiler/spmd/exits.hpp"
#include "compiler/spmd/parameters.hpp"
#include "compiler/spmd/pointers.hpp"
#include "image/cpu_abi.hpp"

namespace weft::debug {

using namespace llvm;

namespace {

/// Of one function. The rest of the stack is for those that it calls.
constexpr std::uint64_t most_private_bytes = image::kernel_stack_bytes / 4;

/// A waiting fibre's stack is copied aside with its gap, so gaps stop at CUDA's largest block.
constexpr std::uint64_t most_depths = 1024;
constexpr std::uint64_t stack_alignment = 16;

bool fits_stack(const Function& function) {
  std::uint64_t bytes = 0;
  for (const Instruction& instruction : instructions(function)) {
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) {
      bytes += function.getDataLayout().getTypeAllocSize(variable->getAllocatedType());
    }
  }
  return bytes <= most_private_bytes;
}

void lower_waits(Function& item, spmd::Optimiser& optimiser) {
  if (!ir::may_suspend(item)) return;
  spmd::normalise_loops(item, optimiser);
  spmd::lower_to_suspensions(item);
}

/// Fibres share a stack, and a debugger knows a frame by its address. So each work-item starts at
/// a depth of its own, and a step over a barrier ends in the work-item that began it.
Function* call_at_own_depth(Function& item) {
  Function* start = ir::create_like(item, item.getName() + ".start", item.getReturnType());
  IRBuilder<> builder(BasicBlock::Create(item.getContext(), "entry", start));
  Value* rank = builder.getInt64(0);
  for (const unsigned axis : {2, 1, 0}) {
    Value* size = start->getArg(spmd::parameter::of(ir::Intrinsic::local_size, axis));
    Value* id = start->getArg(spmd::parameter::of(ir::Intrinsic::local_id, axis));
    rank = builder.CreateAdd(builder.CreateMul(rank, size), id);
  }
  Value* depth = builder.CreateAdd(builder.CreateAnd(rank, most_depths - 1), builder.getInt64(1));
  Value* gap = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), stack_alignment), depth);
  builder.CreateStore(builder.getInt8(0), gap, /*isVolatile=*/true);
  builder.CreateCall(&item, SmallVector<Value*, 48>(make_pointer_range(start->args())));
  builder.CreateRetVoid();
  return start;
}

/// Even without optimising, the back end reorders and merges instructions within a block.
void give_each_line_a_block(Function& function) {
  SmallVector<Instruction*> cuts;
  for (BasicBlock& block : function) {
    std::pair<unsigned, const DILocation*> last;
    for (Instruction& instruction : make_range(block.getFirstNonPHIIt(), block.end())) {
      const auto* variable = dyn_cast<AllocaInst>(&instruction);
      if (variable && variable->isStaticAlloca()) {
        cuts.clear();  // It has to stay in the first block.
      } else if (const DILocation* line = instruction.getDebugLoc()) {
        const decltype(last) place(line->getLine(), line->getInlinedAt());
        const bool is_first = &instruction == &*block.getFirstNonPHIIt();
        if (std::exchange(last, place) != place && !is_first) cuts.push_back(&instruction);
      }
    }
  }
  for (Instruction* cut : reverse(cuts)) cut->getParent()->splitBasicBlock(cut);
}

void finish(Function& function) {
  give_each_line_a_block(function);
  cpu::distrust_alignment(function);
  restore_description(function);
  function.addFnAttr("frame-pointer", "all");
  function.setUWTableKind(UWTableKind::Async);
}

}  // namespace

bool is_wanted(const Module& module, image::Purpose purpose) {
  const bool is_asked =
      purpose == image::Purpose::debugging ||
      (purpose == image::Purpose::speed && ir::has_flag(module, ir::for_debugger_flag));
  return is_asked && all_of(module, fits_stack);
}

void prepare(Module& module) {
  hide_libraries(module);
  describe_memory(module);
}

cpu::LoweredKernels lower_kernels(Module& module, std::span<const image::Kernel> kernels,
                                  TargetMachine& machine) {
  spmd::Optimiser optimiser(machine);
  const bool is_cuda = ir::has_kernel_with(ir::warps_attribute, module);
  ir::guard_divisions(module);
  inline_calls(module, optimiser);
  const Declarations declarations(module, is_cuda);
  spmd::lower_exits(module);
  for (Function* function : spmd::functions_with_addresses(module)) {
    declarations.keep_in_memory(*function, [&] { spmd::recover_pointers(*function, optimiser); });
    spmd::expose_local_variables(*function);  // That may have folded them into constants again.
  }
  if (is_cuda || ir::has_kernel_with(ir::sub_groups_attribute, module)) {
    for (Function& function : module) mark_implicit_waits(function, is_cuda, optimiser);
    spmd::find_address_spaces(module, optimiser);
  }
  spmd::Callees callees = spmd::find_callees(module);
  spmd::bind_callees(callees);
  for (Function* callee : callees.functions) lower_waits(*callee, optimiser);

  cpu::LoweredKernels lowered;
  for (const image::Kernel& info : kernels) {
    spmd::Kernel kernel{.info = info,
                        .callees = callees,
                        .function = module.getFunction(info.name),
                        .needs_fibres = spmd::Reason{}};
    spmd::bind_work_item(kernel);
    lower_waits(*kernel.function, optimiser);
    kernel.function = call_at_own_depth(*kernel.function);
    cpu::build_fibre_entry_point(kernel);
    // gdb would take it for a clone of the kernel, and stop in it too.
    module.getFunction(info.name + ".fibre")->setName("weft_fibre");
    lowered.kernels.push_back(cpu::describe_entry_point(kernel));
    lowered.report += fmt::format("{}: 1 lane\n  on fibres, because it is built for a debugger\n",
                                  weft::demangle(info.name));
  }
  declarations.restore();
  for (Function& function : module) {
    if (!function.isDeclaration()) finish(function);
  }
  optimiser.run(module, "globaldce");
  ir::verify_lowered(
      module, ir::DebugInfo::checked,
      "Weft made invalid code for a debugger, which is a bug in Weft. Build without -g");
  machine.setOptLevel(CodeGenOptLevel::None);
  return lowered;
}

}  // namespace weft::debug
