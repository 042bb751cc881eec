#pragma once

#include <span>

#include "core/kernel.hpp"
#include "devices/cpu/kernel_heap.hpp"

namespace weft::cpu {

/// As Device::load, for a device with so many threads. Each call makes new device variables.
core::Program load_program(const image::Image& executable, std::span<void* const> managed,
                           unsigned threads, const std::shared_ptr<KernelHeap>& heap);

}  // namespace weft::cpu
