#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "runtime/trace/journal_format.hpp"

/// A journal may be cut short, damaged, or still growing.
namespace weft::trace {

/// Empty if `bytes` do not start as a journal of this release does.
std::optional<JournalHeader> read_header(std::string_view bytes);

/// The events' names point into `bytes`. Returns false if it had to stop at damage.
bool read_events(std::string_view bytes,
                 const std::function<void(const Event& event, std::int32_t thread)>& take);

}  // namespace weft::trace
