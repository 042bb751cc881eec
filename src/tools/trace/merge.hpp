#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "tools/trace/perfetto.hpp"

namespace weft::trace {

struct JournalText {
  std::string name;  ///< For people.
  std::string_view bytes;
};

struct Report {
  std::uint64_t slices = 0;
  std::size_t processes = 0;
  Time span = 0;
  std::string table;
  std::vector<std::string> remarks;  ///< On whatever is missing or in doubt.
};

using WallTime = std::chrono::system_clock::time_point;

/// Makes one timeline of many journals. What had not finished is drawn up to `end`, if that is
/// known.
Report merge(std::span<const JournalText> journals, std::optional<WallTime> end,
             const PerfettoWriter::Output& output);

}  // namespace weft::trace
