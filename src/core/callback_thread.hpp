#pragma once

#include <functional>

/// Applications' callbacks run in order on one thread of their own. So a slow one holds up no
/// device, and none runs inside a call during which the application holds its own locks.
namespace weft::core {

void post_callback(std::function<void()> callback);

/// Lets the callbacks posted so far finish, since many programs expect that of a wait. Gives up
/// after some milliseconds, as a callback may itself be waiting for the caller.
void let_callbacks_finish();

}  // namespace weft::core
