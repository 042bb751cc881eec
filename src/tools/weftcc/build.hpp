#pragma once

#include "tools/weftcc/invocation.hpp"

namespace weft::weftcc {

/// Takes the inputs to the goal. Returns the exit status of the program if that is run, or else 0.
int build(Invocation invocation);

}  // namespace weft::weftcc
