#pragma once

#include <optional>

#include "core/check/call_site.hpp"
#include "core/check/order/footprint.hpp"
#include "core/command.hpp"

namespace weft::check {

/// Where the caller is, if `command` may need that to be named. A kernel has its own lines.
CallSite call_site_for(const core::Command& command);

/// What a command on a CPU is known to touch from its value alone, which leaves out kernels and
/// libraries' routines.
std::optional<Footprint> footprint_of(const core::Command& command, const CallSite& site);

}  // namespace weft::check
