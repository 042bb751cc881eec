#pragma once

#include <atomic>

namespace weft::check {

extern std::atomic<bool> switched_on;

/// Whether any check is on. The functions of this folder are only to be called if one is.
inline bool is_on() { return switched_on.load(std::memory_order_relaxed); }

/// For the runtime to call once, before it has any device. Does nothing if no check is on.
void start();

}  // namespace weft::check
