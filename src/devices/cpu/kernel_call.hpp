#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "devices/cpu/fault_handler.hpp"

namespace weft::cpu {

/// For the calls on the way to a kernel and those that it makes, such as printf.
inline constexpr std::size_t stack_margin = std::size_t{1} << 20;

/// Whether a kernel can stay on this thread's stack. It should if it can: a garbage collector that
/// stops the thread scans from the stack pointer to the base that it knows.
bool own_stack_holds(std::size_t bytes);

/// Calls `function(argument)` as kernels expect to be called, in a KernelFloatMode.
/// The call is made on `stack`, or on the thread's own if that is empty.
///
/// A fault ends the call at once, and is returned. No destructor runs on the way.
std::optional<Fault> call_as_kernel(std::span<std::byte> stack, void (*function)(void*) noexcept,
                                    void* argument);

/// Ends this thread's call_as_kernel in the same way, but with no fault.
[[noreturn]] void abandon_kernel();

}  // namespace weft::cpu
