#include "compiler/frontend/ptx/step.hpp"

#include <fmt/format.h>

#include "compiler/frontend/ptx/special_registers.hpp"
#include "compiler/frontend/ptx/syntax/constants.hpp"
#include "compiler/ir/building.hpp"

namespace weft::frontend::ptx {

using llvm::Type;
using llvm::Value;
using Kind = Operand::Kind;

namespace {

constexpr std::string_view coordinates = "xyzw";
constexpr std::string_view colours = "rgba";

}  // namespace

unsigned address_space_of(Space space) {
  switch (space) {
    case Space::global:
      return ir::global_space;
    case Space::shared:
      return ir::local_space;
    case Space::constant:
      return ir::constant_space;
    case Space::local:
    case Space::param:
      return ir::private_space;
    default:
      return ir::generic_space;
  }
}

Step::Step(Body& body, Scope& scope, const Instruction& instruction)
    : body(body),
      scope(scope),
      builder(body.builder),
      instruction_(instruction),
      untaken_(modifiers()),
      operands_(instruction.operands) {}

bool Step::take(std::string_view modifier) {
  return take_first([&](std::string_view each) { return each == modifier; });
}

std::string_view Step::take_any(std::initializer_list<std::string_view> choices) {
  const auto* taken = llvm::find_if(choices, [&](std::string_view each) { return take(each); });
  return taken == choices.end() ? "" : *taken;
}

Scalar Step::take_type() {
  const std::optional<Scalar> type = take_first(scalar_named);
  if (!type) lacks();
  return *type;
}

void Step::take_cache_advice() {
  if (take("L2::cache_hint") && !operands_.empty()) operands_ = operands_.drop_back();
  llvm::erase_if(untaken_, [](std::string_view each) {
    return each.starts_with("L1::") || each.starts_with("L2::");
  });
}

const Operand& Step::operand(std::size_t index) {
  if (index >= operands_.size()) refuse("operand {} is missing", index + 1);
  operands_used_ = std::max(operands_used_, index + 1);
  return operands_[index];
}

Type* Step::type_of(Scalar type) {
  Type* lane = builder.getIntNTy(type.bits);
  if (type.is_real() && type.bits > 16) {
    lane = type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
  }
  return type.lanes == 1 ? lane : llvm::FixedVectorType::get(lane, type.lanes);
}

Symbol* Step::symbol_of(const Operand& operand) {
  return operand.kind == Kind::name ? scope.find(operand.name) : nullptr;
}

Value* Step::place_of_register(const Operand& operand, Symbol& symbol) {
  Type* element = builder.getIntNTy(symbol.type.width());
  if (!symbol.place) {
    symbol.place =
        body.allocate(symbol.length == 1 ? element : llvm::ArrayType::get(element, symbol.length));
  }
  if (symbol.length == 1 && operand.selector.empty()) return symbol.place;
  const std::size_t index =
      std::min(coordinates.find(operand.selector), colours.find(operand.selector));
  if (symbol.length == 1 || operand.selector.size() != 1 || index >= symbol.length) {
    refuse("'{}.{}' is not one register", operand.name, operand.selector);
  }
  return builder.CreateConstInBoundsGEP1_64(element, symbol.place, index);
}

Value* Step::read_name(const Operand& source) {
  if (source.kind != Kind::name) refuse("expected a register or a constant");
  Symbol* symbol = symbol_of(source);
  Value* value = nullptr;
  if (!symbol) {
    value = read_special_register(*this, source);
  } else if (symbol->space == Space::reg) {
    value = builder.CreateLoad(builder.getIntNTy(symbol->type.width()),
                               place_of_register(source, *symbol));
  } else {
    value = builder.CreatePtrToInt(builder.CreatePointerCast(symbol->place, builder.getPtrTy()),
                                   builder.getInt64Ty());
  }
  if (source.is_negated && !value->getType()->isIntegerTy(1)) {
    refuse("'{}' is not a predicate, so it takes no '!'", source.name);
  }
  return source.is_negated ? builder.CreateNot(value) : value;
}

void Step::check_width(const Operand& operand, unsigned has, Scalar type) const {
  if ((has == 1) != (type == pred)) {
    refuse("'{}' {} a predicate", operand.name, has == 1 ? "must not be" : "must be");
  }
  if (has < type.width()) refuse("'{}' has {} bits and needs {}", operand.name, has, type.width());
}

Value* Step::read(const Operand& source, Scalar type) {
  llvm::IntegerType* bits = builder.getIntNTy(type.width());
  const auto constant = [&](std::uint64_t value) {
    return builder.getInt(llvm::APInt(64, value).sextOrTrunc(type.width()));
  };
  Value* value = nullptr;
  if (source.is_constant()) {
    const std::uint64_t number = bits_of(source, type, instruction_.line);
    value = constant(type == pred ? std::uint64_t{number != 0} : number);
  } else {
    value = read_name(source);
    check_width(source, value->getType()->getIntegerBitWidth(), type);
    value = builder.CreateTrunc(value, bits);
    if (source.bits != 0) value = builder.CreateAdd(value, constant(source.bits));
  }
  return builder.CreateBitCast(value, type_of(type));
}

void Step::write(const Operand& target, Value* value, Scalar type) {
  if (target.is_sink()) return;
  Symbol* symbol = symbol_of(target);
  if (target.kind == Kind::name && !symbol) refuse("'{}' is not declared", target.name);
  if (!symbol || symbol->space != Space::reg || target.is_negated || target.bits != 0) {
    refuse("a result must go to a register");
  }
  check_width(target, symbol->type.width(), type);
  value = builder.CreateBitCast(value, builder.getIntNTy(type.width()));
  builder.CreateStore(
      builder.CreateIntCast(value, builder.getIntNTy(symbol->type.width()), type.is_signed()),
      place_of_register(target, *symbol));
}

llvm::SmallVector<Operand> Step::parts_of(const Operand& whole) {
  if (whole.kind == Kind::vector) return llvm::to_vector(whole.parts);
  const Symbol* symbol = symbol_of(whole);
  if (!symbol || symbol->space != Space::reg || symbol->length == 1 || !whole.selector.empty()) {
    return {whole};
  }
  llvm::SmallVector<Operand> parts(std::min<std::size_t>(symbol->length, coordinates.size()),
                                   whole);
  for (auto [index, part] : enumerate(parts)) part.selector = coordinates.substr(index, 1);
  return parts;
}

llvm::SmallVector<Operand> Step::parts_of(const Operand& whole, std::size_t count) {
  llvm::SmallVector<Operand> parts = parts_of(whole);
  if (parts.size() != count) refuse("expected {} registers together, not {}", count, parts.size());
  return parts;
}

Value* Step::pointer(const Operand& address, Space space) {
  if (address.kind != Kind::address || address.parts.size() != 1) {
    refuse("expected an address in brackets");
  }
  return pointer_to(address.parts.front(), space);
}

Value* Step::pointer_to(const Operand& address, Space space) {
  const Symbol* symbol = symbol_of(address);
  Value* start = nullptr;
  if (symbol && symbol->space != Space::reg) {
    if (space != Space::generic && space != symbol->space) {
      refuse("'{}' is in another state space", address.name);
    }
    start = builder.CreatePointerCast(symbol->place, builder.getPtrTy());
  } else {
    const unsigned number = address_space_of(space);
    Value* value = address.kind == Kind::integer ? builder.getInt64(0) : read_name(address);
    check_width(address, value->getType()->getIntegerBitWidth(),
                number <= ir::global_space ? u64 : u32);
    start = ir::call_intrinsic(
        builder, ir::Intrinsic::pointer, builder.getPtrTy(),
        {builder.CreateZExtOrTrunc(value, builder.getInt64Ty()), builder.getInt32(number)});
  }
  return address.bits == 0 ? start : builder.CreatePtrAdd(start, builder.getInt64(address.bits));
}

llvm::BasicBlock* Step::label(std::string_view name) {
  llvm::BasicBlock* block = scope.find_label(name);
  if (!block) refuse("there is no label '{}'", name);
  return block;
}

Value* Step::help(std::string_view name, llvm::ArrayRef<Value*> arguments) {
  return builder.CreateCall(body.library.helper(name), arguments);
}

Value* Step::builtin(const std::string& symbol, Type* result, llvm::ArrayRef<Value*> arguments) {
  return ir::call_by_name(builder, symbol, result, arguments);
}

std::string Step::spelling() const {
  return fmt::format("{:.100}", fmt::format("{}{}{}", opcode(), modifiers().empty() ? "" : ".",
                                            fmt::join(modifiers(), ".")));
}

void Step::finish() {
  if (!untaken_.empty()) lacks();
  if (operands_used_ < operands_.size()) {
    refuse("expected {} operands, not {}", operands_used_, operands_.size());
  }
}

void Step::lacks() const {
  refuse_line(instruction_.line, "Weft lacks the instruction '{}'", spelling());
}

}  // namespace weft::frontend::ptx
