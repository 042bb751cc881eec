#include "compiler/frontend/ptx/syntax/declarations.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "compiler/frontend/ptx/syntax/constants.hpp"

namespace weft::frontend::ptx {
namespace {

constexpr std::uint64_t most_variable_bytes = std::uint64_t{1} << 40;
constexpr std::uint64_t most_alignment = 1 << 16;
/// Short lists in an initial value leave gaps of zeros, which the text does not pay for.
constexpr std::uint64_t most_initial_bytes = 256 << 20;
constexpr std::size_t pointer_bytes = 8;

std::uint64_t element_bytes(const Variable& variable) { return (variable.type.width() + 7) / 8; }

std::uint64_t parse_alignment(Tokens& tokens) {
  const unsigned line = tokens.line();
  const std::uint64_t alignment = parse_integer(tokens);
  if (!std::has_single_bit(alignment) || alignment > most_alignment) {
    refuse_line(line, "an alignment is a power of two up to {}, not {}", most_alignment, alignment);
  }
  return alignment;
}

/// All that comes before the first name.
Variable parse_qualifiers(Tokens& tokens) {
  if (!is_at_variable(tokens)) tokens.expected("a state space");
  Variable variable{.line = tokens.line(), .space = *space_named(tokens.take().substr(1))};
  bool is_of_pointee = false;
  while (tokens.is_at(Token::Kind::dotted)) {
    const std::string_view word = tokens.take().substr(1);
    if (word == "align") {
      const std::uint64_t alignment = parse_alignment(tokens);
      if (!is_of_pointee) variable.alignment = alignment;
    } else if (word == "attribute") {
      for (const char* each : {"(", ".managed", ")"}) tokens.expect(each);
      variable.is_managed = true;
    } else if (word == "ptr" || (is_of_pointee && space_named(word))) {
      is_of_pointee = true;
    } else if (const auto length = vector_named(word)) {
      variable.length = *length;
    } else if (const auto type = scalar_named(word)) {
      variable.type = *type;
    } else if (word == "texref" || word == "samplerref" || word == "surfref") {
      refuse_line(variable.line,
                  "Weft has texture and surface objects, but lacks references such as this .{}",
                  word);
    } else {
      refuse_line(variable.line, "'.{:.60}' is not a type", word);
    }
  }
  if (variable.type.bits == 0) tokens.expected("a type");
  variable.bytes = element_bytes(variable) * variable.length;
  variable.alignment = std::max(variable.alignment, variable.bytes);
  return variable;
}

/// Reads an initial value into a variable.
class Initialiser {
 public:
  Initialiser(Tokens& tokens, Variable& variable) : tokens_(tokens), variable_(variable) {}

  /// `sizes` has the bytes of the whole, of its rows, and so on. Returns the bytes that it filled.
  std::uint64_t parse(std::uint64_t place, std::span<const std::uint64_t> sizes) {
    if (sizes.size() == 1) {
      parse_element(place);
      return sizes[0];
    }
    const Tokens::Nesting nesting(tokens_);
    tokens_.expect("{");
    std::uint64_t filled = 0;
    while (!tokens_.accept("}")) {
      if (sizes[1] == 0 || filled + sizes[1] > sizes[0]) {
        refuse_line(tokens_.line(), "'{}' has more values than elements", variable_.name);
      }
      parse(place + filled, sizes.subspan(1));
      filled += sizes[1];
      if (!tokens_.is_at("}")) tokens_.expect(",");
    }
    return filled;
  }

 private:
  void parse_element(std::uint64_t place) {
    const unsigned line = tokens_.line();
    if (place >= most_initial_bytes) {
      refuse_line(line, "the initial value of '{}' passes {} MiB, which is the limit",
                  variable_.name, most_initial_bytes >> 20);
    }
    variable_.initial.resize(place + element_bytes(variable_));
    if (tokens_.is_at(Token::Kind::name) && !tokens_.is_at("WARP_SZ")) {
      if (element_bytes(variable_) != pointer_bytes) refuse_line(line, "an address has 64 bits");
      return add(parse_pointer(place), line);
    }
    const Operand constant = parse_constant(tokens_);
    if (tokens_.accept("(")) return parse_byte_of_pointer(place, constant.bits);
    const std::uint64_t bits = bits_of(constant, variable_.type, line);
    std::copy_n(reinterpret_cast<const char*>(&bits),
                std::min<std::size_t>(sizeof bits, element_bytes(variable_)),
                variable_.initial.begin() + static_cast<std::ptrdiff_t>(place));
  }

  /// A packed struct holds an address as `0xFF(name), 0xFF00(name)` and so on.
  void parse_byte_of_pointer(std::uint64_t place, std::uint64_t mask) {
    const unsigned line = tokens_.line();
    const Variable::Pointer pointer = parse_pointer(place - (std::countr_zero(mask) / 8));
    tokens_.expect(")");
    if (mask == 0xff) return add(pointer, line);
    if (variable_.pointers.empty() || variable_.pointers.back().place != pointer.place) {
      refuse_line(line, "Weft takes the bytes of an address only together, from the lowest");
    }
  }

  Variable::Pointer parse_pointer(std::uint64_t place) {
    const bool is_generic = tokens_.accept("generic");
    if (is_generic) tokens_.expect("(");
    const std::string_view target = tokens_.expect(Token::Kind::name, "a name");
    if (is_generic) tokens_.expect(")");
    return {place, target, parse_offset(tokens_)};
  }

  void add(Variable::Pointer pointer, unsigned line) {
    std::vector<Variable::Pointer>& pointers = variable_.pointers;
    if (!pointers.empty() && pointers.back().place + pointer_bytes > pointer.place) {
      refuse_line(line, "this address overlaps the one before it");
    }
    pointers.push_back(pointer);
  }

  Tokens& tokens_;
  Variable& variable_;
};

/// The bytes of the whole, of its rows, and so on down to one element.
std::vector<std::uint64_t> parse_dimensions(Tokens& tokens, Variable& variable) {
  std::vector<std::uint64_t> sizes;
  while (tokens.accept("[")) {
    variable.is_array = true;
    sizes.push_back(tokens.is_at("]") ? 0 : parse_integer(tokens));
    tokens.expect("]");
  }
  if (variable.length > 1) sizes.push_back(variable.length);
  sizes.push_back(element_bytes(variable));
  for (std::size_t index = sizes.size() - 1; index-- > 0;) {
    if (sizes[index] > most_variable_bytes / std::max<std::uint64_t>(sizes[index + 1], 1)) {
      refuse_line(variable.line, "'{}' is larger than 1 TiB, which is the limit", variable.name);
    }
    sizes[index] *= sizes[index + 1];
  }
  return sizes;
}

Variable parse_declarator(Tokens& tokens, Variable variable) {
  variable.name = tokens.expect(Token::Kind::name, "a name");
  if (tokens.accept("<")) {
    Tokens digits(tokens.expect(Token::Kind::number, "a count"));
    variable.count = parse_integer(digits);
    tokens.expect(">");
  }
  std::vector<std::uint64_t> sizes = parse_dimensions(tokens, variable);
  variable.bytes = sizes.front();
  if (variable.space == Space::reg ? variable.is_array : variable.count.has_value()) {
    refuse_line(variable.line, "only registers take <count>, and only memory takes [size]");
  }
  if (!tokens.accept("=")) return variable;

  if (variable.space != Space::global && variable.space != Space::constant) {
    refuse_line(variable.line, "only .global and .const variables have initial values");
  }
  if (variable.bytes == 0) sizes.front() = most_variable_bytes;
  variable.bytes = std::max(variable.bytes, Initialiser(tokens, variable).parse(0, sizes));
  if (!variable.pointers.empty() &&
      variable.pointers.back().place + pointer_bytes > variable.initial.size()) {
    refuse_line(variable.line, "'{}' ends in the middle of an address", variable.name);
  }
  return variable;
}

}  // namespace

Linkage parse_linkage(Tokens& tokens) {
  if (tokens.accept(".visible")) return Linkage::visible;
  if (tokens.accept(".weak") || tokens.accept(".common")) return Linkage::weak;
  return tokens.accept(".extern") ? Linkage::external : Linkage::internal;
}

bool is_at_variable(const Tokens& tokens) {
  return tokens.is_at(Token::Kind::dotted) && space_named(tokens.peek().text.substr(1));
}

std::vector<Variable> parse_variables(Tokens& tokens, Linkage linkage) {
  Variable common = parse_qualifiers(tokens);
  common.linkage = linkage;
  std::vector<Variable> variables;
  do variables.push_back(parse_declarator(tokens, common));
  while (tokens.accept(","));
  tokens.expect(";");
  return variables;
}

std::vector<Variable> parse_parameters(Tokens& tokens) {
  std::vector<Variable> parameters;
  if (!tokens.accept("(") || tokens.accept(")")) return parameters;
  do {
    const Variable& last =
        parameters.emplace_back(parse_declarator(tokens, parse_qualifiers(tokens)));
    if ((last.space != Space::param && last.space != Space::reg) || last.count) {
      refuse_line(last.line, "'{}' must be one .param or one .reg", last.name);
    }
  } while (tokens.accept(","));
  tokens.expect(")");
  return parameters;
}

}  // namespace weft::frontend::ptx
