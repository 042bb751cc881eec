#include "image/print.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string_view>

namespace weft::image {
namespace {

using Kind = PrintArgument::Kind;

/// Bounds the text of one conversion. C asks for 4095 characters.
constexpr int max_field_width = 1 << 16;

template <class T>
T load(std::span<const std::byte> bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

struct Argument {
  PrintArgument type;
  std::span<const std::byte> data;

  [[nodiscard]] std::span<const std::byte> element(std::size_t index) const {
    return data.subspan(index * type.element_bytes, type.element_bytes);
  }
};

std::optional<Argument> take_argument(std::span<const std::byte>& packed) {
  if (packed.size() < sizeof(PrintArgument)) return std::nullopt;
  const auto type = load<PrintArgument>(packed);
  const std::size_t size = std::size_t{type.element_bytes} * type.elements;
  const auto rest = packed.subspan(sizeof type);
  if (size == 0 || size > rest.size() || type.element_bytes > 8) return std::nullopt;
  packed = rest.subspan(size);
  return Argument{type, rest.first(size)};
}

/// `%[flags][width][.precision][vN][length]letter`
struct Conversion {
  std::string flags;
  int width = 0;
  int precision = -1;
  int elements = 1;
  unsigned integer_bytes = 4;
  char letter = 0;
};

bool take(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

std::string_view take_any_of(std::string_view& text, std::string_view set) {
  const std::string_view run = text.substr(0, text.find_first_not_of(set));
  text.remove_prefix(run.size());
  return run;
}

int take_number(std::string_view& text) {
  const std::string_view digits = take_any_of(text, "0123456789");
  int number = digits.empty() ? 0 : max_field_width;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return std::min(number, max_field_width);
}

/// A width or precision, which is an argument where the format has an asterisk.
int take_field(std::string_view& text, std::span<const std::byte>& packed) {
  if (!take(text, "*")) return take_number(text);
  const auto argument = take_argument(packed);
  return argument ? std::clamp(load<int>(argument->data), -max_field_width, max_field_width) : 0;
}

Conversion take_conversion(std::string_view& text, std::span<const std::byte>& packed) {
  Conversion conversion{.flags = std::string(take_any_of(text, "-+ #0"))};
  conversion.width = take_field(text, packed);
  if (take(text, ".")) conversion.precision = take_field(text, packed);
  if (take(text, "v")) conversion.elements = take_number(text);
  if (take(text, "hh")) {
    conversion.integer_bytes = 1;
  } else if (take(text, "hl")) {
    conversion.integer_bytes = 4;
  } else if (take(text, "h")) {
    conversion.integer_bytes = 2;
  } else if (!take_any_of(text, "lLzjt").empty()) {
    conversion.integer_bytes = 8;
  }
  if (!text.empty()) {
    conversion.letter = text.front();
    text.remove_prefix(1);
  }
  return conversion;
}

template <class T>
std::string c_format(const Conversion& conversion, std::string_view type, T value) {
  const std::string format = fmt::format("%{}*.*{}", conversion.flags, type);
  const auto print = [&](char* text, std::size_t size) {
    return std::snprintf(text, size, format.c_str(), conversion.width, conversion.precision, value);
  };
  std::string text(static_cast<std::size_t>(std::max(print(nullptr, 0), 0)), '\0');
  print(text.data(), text.size() + 1);
  return text;
}

std::string format_integer(const Conversion& conversion, std::span<const std::byte> element) {
  const auto unused = 64 - (8 * std::min<std::size_t>(conversion.integer_bytes, element.size()));
  const auto top = load<unsigned long long>(element) << unused;
  const std::string type = {'l', 'l', conversion.letter};
  if (conversion.letter == 'd' || conversion.letter == 'i') {
    return c_format(conversion, type, static_cast<long long>(top) >> unused);
  }
  return c_format(conversion, type, top >> unused);
}

std::optional<std::string> format_element(const Conversion& conversion, Kind kind,
                                          std::span<const std::byte> element) {
  const auto is_one_of = [&](std::string_view letters) {
    return letters.find(conversion.letter) != std::string_view::npos;
  };
  if (kind == Kind::floating) {
    if (!is_one_of("aAeEfFgG")) return std::nullopt;
    const double value = element.size() == 4 ? load<float>(element) : load<double>(element);
    return c_format(conversion, {&conversion.letter, 1}, value);
  }
  if (is_one_of("diouxX")) return format_integer(conversion, element);
  if (is_one_of("c")) return c_format(conversion, "c", load<int>(element));
  if (is_one_of("p")) return c_format(conversion, "p", load<const void*>(element));
  if (is_one_of("s") && kind == Kind::string) {
    const auto* text = load<const char*>(element);
    return c_format(conversion, "s", text != nullptr ? text : "(null)");
  }
  return std::nullopt;
}

std::optional<std::string> format_argument(const Conversion& conversion,
                                           std::span<const std::byte>& packed) {
  if (conversion.letter == '%') return "%";
  const auto argument = take_argument(packed);
  if (!argument || argument->type.elements != conversion.elements) return std::nullopt;
  std::string text;
  for (std::size_t index = 0; index < argument->type.elements; ++index) {
    const auto element = format_element(conversion, argument->type.kind, argument->element(index));
    if (!element) return std::nullopt;
    if (index > 0) text += ',';
    text += *element;
  }
  return text;
}

}  // namespace

std::string format_print(const char* format, std::span<const std::byte> arguments) {
  std::string text;
  std::string_view rest = format;
  for (auto percent = rest.find('%'); percent != std::string_view::npos; percent = rest.find('%')) {
    text += rest.substr(0, percent);
    const std::string_view written = rest.substr(percent);
    rest = written.substr(1);
    const auto formatted = format_argument(take_conversion(rest, arguments), arguments);
    text += formatted ? *formatted : written.substr(0, written.size() - rest.size());
  }
  return text += rest;
}

}  // namespace weft::image
