#pragma once

#include <thread>

#include "comm/operation.hpp"
#include "core/command.hpp"

namespace weft::gs {

/// Whether the CPU's threads would be done sooner than this one alone with that much work.
bool is_worth_sharing(std::chrono::nanoseconds time);

/// Has them run the sweep. `waiter` is a thread that waits for the whole call anyway, if there is
/// one, and takes part if it is this one.
void share_out(core::Sweep sweep, std::thread::id waiter, comm::Sequel sequel);

}  // namespace weft::gs
