#pragma once

namespace weft::trace {

/// From now on, the core's commands and migrations are events. Only once.
void trace_commands();

}  // namespace weft::trace
