#pragma once

#include <filesystem>
#include <string>

#include "tools/trace/merge.hpp"

namespace weft::trace {

/// Whether a timeline with nothing in it takes the place of an earlier one.
enum class IfEmpty : std::uint8_t { replace, spare };

/// Writes the timeline of the journals in `folder` to `output`, which changes only once the new one
/// is whole.
Report gather(const std::filesystem::path& folder, const std::string& output,
              std::optional<WallTime> end, IfEmpty if_empty);

/// On standard error.
void print(const Report& report, const std::string& output);

}  // namespace weft::trace
