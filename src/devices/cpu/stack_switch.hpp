#pragma once

#include <cstddef>

#include "image/cpu_abi.hpp"

/// The few moves between stacks that C++ cannot express. None costs a system call.
extern "C" {

/// An ordinary call but for the stack pointer, which moves to `top` unless that is null.
/// Debuggers, profilers and sanitizers can follow it back to the caller.
void weft_call_on_stack(void* argument, void (*function)(void*) noexcept, void* top,
                        void** way_out);

/// Returns from the weft_call_on_stack that wrote `way_out`.
[[noreturn]] void weft_abandon_call(void* way_out);

/// Trades places with whatever is suspended at CpuExchange::other_stack.
void weft_swap_stacks(weft::image::CpuExchange* exchange);
}

namespace weft::cpu {

/// Makes the stack that ends at `top` look suspended at the start of `fibre`, and returns its
/// stack pointer.
std::byte* suspend_at_start(std::byte* top, image::CpuFibre fibre);

}  // namespace weft::cpu
