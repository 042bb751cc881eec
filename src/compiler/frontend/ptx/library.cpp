#include "compiler/frontend/ptx/library.hpp"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>

#include "base/error.hpp"
#include "compiler/embed.hpp"
#include "compiler/frontend/cxx.hpp"
#include "compiler/frontend/ptx/syntax/types.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/ir/link_needed.hpp"
#include "compiler/ir/walks.hpp"

WEFT_EMBED_FILE(common_instructions, WEFT_INSTRUCTIONS "/common.bc")
WEFT_EMBED_FILE(matrix_instructions, WEFT_INSTRUCTIONS "/matrices.bc")

namespace weft::frontend::ptx {

using namespace llvm;

namespace {

constexpr StringLiteral symbol_prefix = "ptx ";
constexpr std::array counted_barriers = {"ptx bar.sync", "ptx bar.arrive"};
/// Few programs need the second, so it is only opened for what the first lacks.
constexpr std::array bitcode_of_parts = {common_instructions, matrix_instructions};

std::string key_of(std::string_view opcode, ArrayRef<std::string_view> modifiers) {
  SmallVector<std::string_view> ordered;
  SmallVector<std::string_view> loose;
  for (const std::string_view word : modifiers) {
    const bool is_ordered = scalar_named(word) || word == "tf32" || word == "row" || word == "col";
    (is_ordered ? ordered : loose).push_back(word);
  }
  sort(loose);
  return fmt::format("{} {} {}", opcode, fmt::join(loose, "."), fmt::join(ordered, "."));
}

std::string key_of(StringRef spelling) {
  SmallVector<StringRef> words;
  spelling.rtrim("?|").split(words, '.');
  return key_of(words.front(), SmallVector<std::string_view>(drop_begin(words)));
}

}  // namespace

Library::Library(Module& program) : program_(program) {
  open_next_part();
  if (!program.getTargetTriple().empty()) return;
  program.setTargetTriple(parts_.front()->getTargetTriple());
  program.setDataLayout(parts_.front()->getDataLayout());
}

void Library::open_next_part() {
  const std::string_view bitcode = bitcode_of_parts.at(parts_.size())();
  parts_.push_back(cantFail(getLazyBitcodeModule({bitcode, "library"}, program_.getContext())));
  for (const Function& function : *parts_.back()) {
    StringRef spelling = function.getName();
    if (spelling.consume_front(symbol_prefix)) index_[key_of(spelling)] = &function;
  }
}

std::optional<Library::Entry> Library::find(std::string_view opcode,
                                            ArrayRef<std::string_view> modifiers) {
  const std::string key = key_of(opcode, modifiers);
  while (!index_.contains(key) && parts_.size() < bitcode_of_parts.size()) open_next_part();
  const Function* definition = index_.lookup(key);
  if (!definition) return std::nullopt;
  const StringRef symbol = definition->getName();
  FunctionCallee declaration = program_.getOrInsertFunction(symbol, definition->getFunctionType(),
                                                            definition->getAttributes());
  return Entry{cast<Function>(declaration.getCallee()), static_cast<unsigned>(symbol.count('?')),
               symbol.contains('|')};
}

Function* Library::helper(std::string_view name) {
  const std::optional<Entry> entry = find(fmt::format("{} helper", name), {});
  if (!entry) fail(Cause::internal, "the helper '{}' is missing, which is a bug in Weft", name);
  return entry->function;
}

/// A barrier without a count must count too, if its function gives that number one elsewhere.
void Library::match_named_barriers() {
  Function* plain = program_.getFunction("ptx sync_block helper");
  if (!plain) return;
  DenseSet<std::pair<const Function*, const Value*>> counted;
  for (const char* name : counted_barriers) {
    const Function* barrier = program_.getFunction(name);
    if (!barrier) continue;
    for (const User* call : barrier->users()) {
      counted.insert({cast<CallInst>(call)->getFunction(), call->getOperand(0)});
    }
  }
  for (User* user : make_early_inc_range(plain->users())) {
    auto& call = *cast<CallInst>(user);
    if (counted.contains({call.getFunction(), call.getOperand(0)}))
      call.setCalledFunction(helper("count_block"));
  }
}

/// They count in shared memory, which has no initial value.
void Library::prepare_named_barriers() {
  SetVector<Function*> callers;
  for (const char* name : counted_barriers) {
    if (Function* barrier = program_.getFunction(name)) callers.insert(barrier);
  }
  ir::add_callers(callers);
  const bool may_any_call = any_of(callers, [](Function* each) { return each->hasAddressTaken(); });
  for (Function& kernel : program_) {
    if (!ir::is_kernel(kernel) || !(may_any_call || callers.contains(&kernel))) continue;
    BasicBlock& entry = kernel.getEntryBlock();
    IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca()).CreateCall(helper("clear_barriers"));
  }
}

void Library::link() {
  match_named_barriers();
  prepare_named_barriers();
  for (std::unique_ptr<Module>& part : std::exchange(parts_, {})) {
    ir::link_needed(program_, std::move(part));
  }
  index_.clear();
  for (Function& function : program_) {
    if (function.getName().starts_with(symbol_prefix)) {
      function.setLinkage(GlobalValue::InternalLinkage);
    }
  }
  make_kernel_ir_of_cxx(program_);
}

}  // namespace weft::frontend::ptx
