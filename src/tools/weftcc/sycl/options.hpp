#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tools/usage/usage.hpp"
#include "tools/weftcc/sycl/command.hpp"

namespace weft::weftcc::sycl {

/// Where an option's value is.
enum class Form : std::uint8_t {
  none,
  joined,    ///< The rest of the word, which may be empty.
  separate,  ///< The next word.
  either,    ///< The rest of the word, or else the next.
  equals,    ///< After an equals sign, or else the next word.
  targeted,  ///< The next word. The option may end in =TARGET.
};

/// An option as it was given.
struct Use {
  Flag words;
  std::string value;
};

/// One that weftcc must know of. Parsing and --help both walk the table of them, and any other
/// goes to Clang.
struct Option {
  std::string_view name;
  Form form = Form::none;
  void (*apply)(Command&, const Use&) = nullptr;  ///< Null if Weft has no need of it.
  std::string_view value;                         ///< For --help.
  std::string_view help;
  std::string_view refusal;  ///< Why it cannot be honoured, and what to do.
};

std::span<const Option> options();

tools::Usage usage();

}  // namespace weft::weftcc::sycl
