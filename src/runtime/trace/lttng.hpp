#pragma once

#include <optional>

#include "runtime/trace/events.hpp"

namespace weft::trace {

/// The library in lttng/, which has the tracepoints. Nothing else in Weft links to LTTng.
struct Provider {
  /// Whether a session has enabled any of them.
  bool (*is_wanted)();
  /// Once, before the first event.
  void (*start)();
  void (*emit)(const Event& event);
};

/// Null unless events should go to LTTng. If `is_wanted` does not say, a session daemon must be
/// in use for the library to be loaded at all, and it must ask for some tracepoint at once.
const Provider* load_lttng_provider(std::optional<bool> is_wanted);

}  // namespace weft::trace
