#include "compiler/cpu/emit.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/LegacyPassManager.h>

#include <algorithm>
#include <future>

#include "base/error.hpp"
#include "compiler/cpu/retarget.hpp"
#include "compiler/ir/bitcode.hpp"

namespace weft::cpu {

using namespace llvm;

namespace {

/// Fewer do not repay a thread's reading of its own copy of the module.
constexpr unsigned instructions_per_thread = 400;

/// Instruction selection takes time that grows with the square of a block's length.
constexpr unsigned longest_block = 600;

void split_long_blocks(Function& function) {
  SmallVector<Instruction*> cuts;
  for (BasicBlock& block : function) {
    unsigned length = 0;
    for (Instruction& instruction : make_range(block.getFirstInsertionPt(), block.end())) {
      if (!isa<AllocaInst>(instruction) && ++length % longest_block == 0)
        cuts.push_back(&instruction);
    }
  }
  // The back end joins such blocks again, unless their address is taken.
  for (Instruction* cut : reverse(cuts)) BlockAddress::get(cut->getParent()->splitBasicBlock(cut));
}

/// The functions of one object.
struct Share {
  StringSet<> names;
  unsigned instructions = 0;
};

void let_objects_share(Module& module) {
  for (GlobalValue& value : module.global_values()) {
    if (!value.hasLocalLinkage()) continue;
    if (!value.hasName()) value.setName("weft.unnamed");
    value.setLinkage(GlobalValue::ExternalLinkage);
    value.setVisibility(GlobalValue::HiddenVisibility);
  }
}

std::vector<Share> deal_functions(const Module& module, std::size_t count) {
  std::vector<std::pair<unsigned, StringRef>> functions;
  for (const Function& function : module) {
    if (!function.isDeclaration()) {
      functions.emplace_back(function.getInstructionCount(), function.getName());
    }
  }
  sort(functions, std::greater());
  std::vector<Share> shares(count);
  for (const auto& [instructions, name] : functions) {
    Share& least = *std::ranges::min_element(shares, {}, &Share::instructions);
    least.names.insert(name);
    least.instructions += instructions;
  }
  return shares;
}

void keep_functions(Module& module, const Share& share) {
  for (Function& function : module) {
    if (function.isDeclaration() || share.names.contains(function.getName())) continue;
    function.deleteBody();
    function.setComdat(nullptr);
  }
}

/// For all objects but the first, which has the variables.
std::string emit_from_copy(std::string_view bitcode, const Share& share, image::CpuTarget target) {
  LLVMContext context;
  const auto module = cantFail(getLazyBitcodeModule({bitcode, "share"}, context));
  keep_functions(*module, share);
  cantFail(module->materializeAll());
  for (GlobalVariable& variable : make_early_inc_range(module->globals())) {
    if (variable.hasAppendingLinkage()) {
      variable.eraseFromParent();
    } else if (!variable.isDeclaration()) {
      variable.setInitializer(nullptr);
      variable.setLinkage(GlobalValue::ExternalLinkage);
      variable.setComdat(nullptr);
    }
  }
  return emit(*module, *make_target_machine(target), CodeGenFileType::ObjectFile);
}

/// Each thread would have to read the variables' values, which can be far larger than the code.
bool is_worth_copying(const Module& module) {
  constexpr std::uint64_t most_bytes = 1 << 20;
  return none_of(module.globals(), [&](const GlobalVariable& variable) {
    return variable.hasInitializer() && !variable.getInitializer()->isNullValue() &&
           module.getDataLayout().getTypeAllocSize(variable.getValueType()) > most_bytes;
  });
}

}  // namespace

std::string emit(Module& module, TargetMachine& machine, CodeGenFileType type) {
  for (Function& function : module) split_long_blocks(function);
  SmallString<0> bytes;
  raw_svector_ostream stream(bytes);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, type)) {
    fail(Cause::internal, "the back end cannot write this kind of file");
  }
  passes.run(module);
  return std::string(bytes);
}

std::vector<std::string> emit_in_parallel(Module& module, TargetMachine& machine,
                                          image::CpuTarget target, std::size_t threads) {
  const auto bodies = count_if(module, [](const Function& each) { return !each.isDeclaration(); });
  threads = std::min({threads, static_cast<std::size_t>(bodies),
                      std::size_t{module.getInstructionCount() / instructions_per_thread}});
  if (threads <= 1 || !is_worth_copying(module)) {
    return {emit(module, machine, CodeGenFileType::ObjectFile)};
  }
  let_objects_share(module);
  const std::vector<Share> shares = deal_functions(module, threads);
  const std::string bitcode = ir::write_bitcode(module);
  std::vector<std::future<std::string>> others;
  for (const Share& share : drop_begin(shares)) {
    others.push_back(std::async(std::launch::async | std::launch::deferred, emit_from_copy,
                                std::string_view(bitcode), std::cref(share), target));
  }
  keep_functions(module, shares.front());
  std::vector objects{emit(module, machine, CodeGenFileType::ObjectFile)};
  for (std::future<std::string>& other : others) objects.push_back(other.get());
  return objects;
}

}  // namespace weft::cpu
