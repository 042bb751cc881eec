#include "devices/cpu/kernel_call.hpp"

#include <pthread.h>

#include <cstdint>
#include <utility>

#include "devices/cpu/float_mode.hpp"
#include "devices/cpu/stack_switch.hpp"

namespace weft::cpu {
namespace {

std::span<const std::byte> find_own_stack() {
  void* lowest = nullptr;
  std::size_t size = 0;
  if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
  }
  return {static_cast<const std::byte*>(lowest), size};
}

}  // namespace

bool own_stack_holds(std::size_t bytes) {
  thread_local const std::span<const std::byte> stack = find_own_stack();
  const std::uintptr_t left = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) -
                              reinterpret_cast<std::uintptr_t>(stack.data());
  // A coroutine's stack lies somewhere else, and has no known size.
  return left < stack.size() && left > stack_margin && left - stack_margin > bytes;
}

std::optional<Fault> call_as_kernel(std::span<std::byte> stack, void (*function)(void*) noexcept,
                                    void* argument) {
  const KernelFloatMode mode;
  Recovery& recovery = Recovery::of_this_thread();
  if (!stack.empty()) {
    prepare_for_stack_overflow();
  }
  weft_call_on_stack(argument, function, stack.empty() ? nullptr : stack.data() + stack.size(),
                     &recovery.way_out);
  recovery.way_out = nullptr;
  return std::exchange(recovery.fault, std::nullopt);
}

void abandon_kernel() { weft_abandon_call(Recovery::of_this_thread().way_out); }

}  // namespace weft::cpu
