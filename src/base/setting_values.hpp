#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/config.hpp"

/// The values of settings, from text and back.
namespace weft {

/// The transports that a list such as WEFT_COMM_TRANSPORTS allows.
struct Transports {
  bool shm = false;
  bool ucx = false;
  bool mpi = false;

  bool operator==(const Transports&) const = default;
};

inline constexpr std::string_view transport_choices = "a list of shm, ucx and mpi, such as shm,ucx";

std::optional<Transports> parse_transports(std::string_view list);

/// Reads a list such as WEFT_CHECK, or fails with the choices.
Checks parse_checks(std::string_view list);
std::string to_string(const Checks& checks);

/// A pair for each type that a field of Config has. A parser fails with what it expected.
namespace setting_value {

void parse(std::string_view text, std::string& value);
void parse(std::string_view text, Size& value);
void parse(std::string_view text, Duration& value);
void parse(std::string_view text, std::uint32_t& value);
void parse(std::string_view text, LogLevel& value);
void parse(std::string_view text, WaitMode& value);
void parse(std::string_view text, bool& value);
void parse(std::string_view text, std::optional<bool>& value);
void parse(std::string_view text, Checks& value);

std::string show(bool is_on);
std::string show(std::optional<bool> is_on);
std::string show(const Checks& checks);
std::string show(const std::string& text);
std::string show(Size size);
std::string show(Duration time);
std::string show(std::uint32_t count);
std::string show(LogLevel level);
std::string show(WaitMode mode);

}  // namespace setting_value
}  // namespace weft
