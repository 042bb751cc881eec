#pragma once

#include <functional>

#include "core/command.hpp"

namespace weft::core {

/// A command that runs `function`, which may block for as long as it likes: each call in progress
/// has a thread of its own, so none holds up a device or another queue. It fails if `function`
/// throws.
Call host_call(std::function<void()> function);

/// Whether this thread is inside such a function.
bool is_in_host_call();

}  // namespace weft::core
