#pragma once

#include <span>
#include <string>

namespace weft::tools {

struct TraceOrder {
  std::string output = "weft-trace.json";
  std::string from;  ///< A folder that has been recorded into, in place of a program.
};

/// `weft trace`. `command` ends with a null pointer, as argv does.
int record_trace(const TraceOrder& order, std::span<char* const> command);
/// `weft trace --from`.
int gather_trace(const TraceOrder& order);

}  // namespace weft::tools
