#pragma once

#include <string>

#include "tools/weftcc/session.hpp"

namespace weft::weftcc {

/// Flags that make Clang read mended copies, under their own names, of those files that have
/// spaces in a launch's brackets. It looks at `source` and all that it includes in quotes.
Words mend_sources(Session& session, const std::string& source);

}  // namespace weft::weftcc
