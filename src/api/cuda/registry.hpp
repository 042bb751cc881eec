#pragma once

#include <cstddef>
#include <span>

#include "api/cuda/module.hpp"

/// The host knows a kernel by the address of its stub, and a variable by that of its shadow. The
/// constructor that the compiler adds to each object file says what these stand for.
namespace weft::cuda {

/// Takes no lock once this thread has used the kernel.
Function& find_function(Context& context, const void* stub);
std::span<std::byte> find_variable(Context& context, const void* shadow);

void unload_programs(const Context& context);

}  // namespace weft::cuda
