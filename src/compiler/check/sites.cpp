#include "compiler/check/sites.hpp"

#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "base/demangle.hpp"
#include "base/library_headers.hpp"
#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/checks.hpp"
#include "image/cpu_abi.hpp"

namespace weft::check {

using namespace llvm;

namespace {

constexpr unsigned kind_field = 8;

/// The innermost line that the user has written, if any call on the way has one.
const DILocation* line_of(const Instruction& instruction) {
  const DILocation* in_library = nullptr;
  for (const DILocation* place = instruction.getDebugLoc(); place; place = place->getInlinedAt()) {
    if (place->getLine() == 0) continue;
    if (!is_library_header(place->getFilename())) return place;
    in_library = place;
  }
  return in_library;
}

/// Without what Clang and LLVM add to make it unique: `kernel.tile`, `kernel(int)::tile`, `sum.i`.
std::string plain_name(const Value& variable) {
  StringRef symbol = variable.getName();
  if (isa<AllocaInst>(variable)) return symbol.split('.').first.str();
  symbol.consume_front(image::variable_symbol_prefix);
  const std::string name = weft::demangle(symbol);
  StringRef own = StringRef(name).rtrim("0123456789");
  if (!own.consume_back(".")) own = name;
  return own.substr(own.find_last_of(".:") + 1).str();
}

}  // namespace

Constant* Sites::add(const Instruction& place, const image::CheckSite& site) {
  IRBuilder<> builder(module_.getContext());
  const DILocation* line = line_of(place);
  return store(ConstantStruct::getAnon(
      {text(line ? line->getFilename() : ""),
       site.variable ? text(site.variable) : Constant::getNullValue(builder.getPtrTy()),
       builder.getInt64(site.variable_bytes), builder.getInt64(site.bytes),
       builder.getInt32(line ? line->getLine() : 0), builder.getInt32(count_++),
       builder.getInt32(site.slot), builder.getInt32(site.alignment),
       builder.getInt8(static_cast<std::uint8_t>(site.kind)), builder.getInt8(site.flags),
       builder.getInt8(site.value_bytes)}));
}

image::CheckKind Sites::kind_of(const Value& site) {
  const Constant* record = cast<GlobalVariable>(site).getInitializer();
  return static_cast<image::CheckKind>(
      cast<ConstantInt>(record->getAggregateElement(kind_field))->getZExtValue());
}

CallInst* Sites::note(Instruction& place, const image::CheckSite& site, Value* word,
                      Value* condition) {
  IRBuilder<> builder(&place);
  return spmd::Note{.condition = condition ? condition : builder.getTrue(),
                    .word = word ? spmd::as_word(builder, word) : builder.getInt64(0),
                    .launch = emit_launch(builder),
                    .item = emit_item(builder),
                    .site = add(place, site)}
      .emit(builder);
}

Constant* Sites::text(StringRef text) {
  Constant*& stored = texts_[text];
  if (!stored) stored = store(ConstantDataArray::getString(module_.getContext(), text));
  return stored;
}

Constant* Sites::store(Constant* value) {
  return new GlobalVariable(module_, value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, value, "check");
}

Value* emit_launch(IRBuilderBase& builder) {
  return ir::call_intrinsic(builder, ir::Intrinsic::launch, builder.getPtrTy(), {});
}

Value* emit_item(IRBuilderBase& builder) {
  const auto ask = [&](ir::Intrinsic query, unsigned dimension) {
    return ir::call_intrinsic(builder, query, builder.getInt64Ty(), builder.getInt32(dimension));
  };
  Value* rank = ask(ir::Intrinsic::local_id, 2);
  for (const unsigned dimension : {1, 0}) {
    Value* before = builder.CreateMul(rank, ask(ir::Intrinsic::local_size, dimension));
    rank = builder.CreateAdd(before, ask(ir::Intrinsic::local_id, dimension));
  }
  return rank;
}

std::string title_of(const Value& variable) {
  if (isa<Argument>(variable)) return "a struct argument";
  const auto* global = dyn_cast<GlobalVariable>(&variable);
  std::string_view kind = "private";
  if (ir::is_local_variable(&variable)) {
    kind = "local";
  } else if (global) {
    kind = global->isConstant() || global->getAddressSpace() == ir::constant_space ? "constant"
                                                                                   : "device";
  }
  const std::string name = plain_name(variable);
  return name.empty() ? fmt::format("a {} variable", kind)
                      : fmt::format("{} variable '{}'", kind, name);
}

}  // namespace weft::check
