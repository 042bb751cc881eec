#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "runtime/trace/events.hpp"

namespace weft::trace {

/// One call, build, command or message, from its start to its end.
struct Slice {
  /// Those of its first event. A receive has what came in place of what was asked for.
  Facts facts;
  std::string_view name;
  std::int32_t thread = 0;  ///< That began or enqueued it.
  Time start = 0;
  Time end = 0;
  std::optional<Ending> ending;  ///< Empty if the journal ends first.
  /// Only for a command that an API call enqueued.
  std::optional<Time> enqueued;
  /// The same for a message's send and its receipt. 0 if it has no other end.
  std::uint64_t flow = 0;

  template <class T>
  [[nodiscard]] const T* as() const {
    return std::get_if<T>(&facts);
  }
  /// "call", "build", "message", or the kind of a command.
  [[nodiscard]] std::string_view category() const;
  [[nodiscard]] std::uint64_t bytes() const;
};

struct Leftovers {
  std::uint64_t unstarted_commands = 0;
  bool is_damaged = false;
};

/// Pairs a journal's events, and holds only what is in flight. Slices come in the order of their
/// ends. Those with none come last, and reach to the last event or to `until`, whichever is later.
Leftovers read_slices(std::string_view journal, Time until,
                      const std::function<void(const Slice&)>& take);

}  // namespace weft::trace
