#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/check/finding.hpp"

/// What a process leaves in WEFT_CHECK_DIR, for the `weft check` of the same release. Each file
/// appears whole, and after that only a finding's count changes, so a process may die at any time.
namespace weft::check {

/// Ends the name of a file that holds one finding.
inline constexpr std::string_view finding_suffix = ".finding";
/// Ends the name of an empty file that stands for a finding which could not be written.
inline constexpr std::string_view unrecorded_suffix = ".unrecorded";
/// Ends the name of an empty file, which shows that a process has given Weft work. Before it come a
/// dot and the number of ranks in that process's job.
inline constexpr std::string_view presence_suffix = ".process";

/// Leaves that empty file, unless this process has done so.
void note_presence() noexcept;

/// Fields that each end with a null character. The first is the count.
std::string encode(const Finding& finding);
/// That first field, whose length is always the same.
std::string encode_count(std::uint64_t count);
/// Nothing if the bytes are not those of a finding.
std::optional<Finding> decode_finding(std::string_view bytes);

}  // namespace weft::check
