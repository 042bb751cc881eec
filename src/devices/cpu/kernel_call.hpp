#pragma once

#include <cstddef>
#include <span>

namespace weft::cpu {

/// Calls `function(argument)` as kernels expect to be called, whatever thread this is: on `stack`,
/// rounding to nearest, with denormals and without floating-point traps. The thread gets its own
/// mode and flags back.
void call_as_kernel(std::span<std::byte> stack, void (*function)(void*) noexcept, void* argument);

}  // namespace weft::cpu
