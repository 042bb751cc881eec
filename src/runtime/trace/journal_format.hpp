#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "runtime/trace/events.hpp"

/// The file in which one process leaves its events: a header, and then records in the order of
/// their making. It is for the `weft` of the same release only.
namespace weft::trace {

inline constexpr std::string_view journal_suffix = ".weft-trace";

struct JournalHeader {
  static constexpr std::uint64_t current_format = 0x31'63'72'74'74'66'65'77;  // "wefttrc1"

  std::uint64_t format = current_format;
  std::uint64_t dropped_events = 0;
  Time wall_clock_ahead = 0;  ///< Of the monotonic one.
  std::int32_t error = 0;     ///< Why the file could not grow, if that was not its limit.
  std::int32_t process = 0;
  std::int32_t rank = -1;
  std::int32_t ranks = 0;
  std::array<char, 40> boot{};  ///< Processes that have the same share a monotonic clock.
  std::array<char, 64> host{};
  std::array<char, 64> program{};
};

/// The facts follow, then the name, then zeros up to a multiple of `record_alignment`.
///
/// `bytes` is written first and `type` last. So a thread that dies in between leaves either zeros
/// or a record that can be stepped over.
struct RecordHead {
  std::uint16_t bytes = 0;
  std::uint16_t type = 0;  ///< One more than the index in Facts.
  std::int32_t thread = 0;
  Time time = 0;
};

inline constexpr std::size_t record_alignment = 8;
inline constexpr std::size_t most_name_bytes = 16384;

}  // namespace weft::trace
