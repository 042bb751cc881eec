#include "devices/cpu/kernel_call.hpp"

#include <pthread.h>

#include <cstdint>

/// An ordinary call but for the stack pointer. Unlike a switch of contexts it costs no system call,
/// and debuggers, profilers and sanitizers can follow it back to the caller.
extern "C" void weft_call_on_stack(void* argument, void (*function)(void*) noexcept, void* top);

#if defined(__x86_64__)
asm(R"(
  .pushsection .text
  .globl weft_call_on_stack
  .hidden weft_call_on_stack
  .type weft_call_on_stack, @function
weft_call_on_stack:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  movq %rdx, %rsp
  callq *%rsi
  leave
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
  .size weft_call_on_stack, . - weft_call_on_stack
  .popsection
)");
#elif defined(__aarch64__)
asm(R"(
  .pushsection .text
  .p2align 2
  .globl weft_call_on_stack
  .hidden weft_call_on_stack
  .type weft_call_on_stack, %function
weft_call_on_stack:
  .cfi_startproc
  stp x29, x30, [sp, #-16]!
  mov x29, sp
  .cfi_def_cfa x29, 16
  .cfi_offset x29, -16
  .cfi_offset x30, -8
  mov sp, x2
  blr x1
  mov sp, x29
  ldp x29, x30, [sp], #16
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
  .size weft_call_on_stack, . - weft_call_on_stack
  .popsection
)");
#else
#error "Weft's CPU device runs on x86-64 and AArch64"
#endif

namespace weft::cpu {
namespace {

// <cfenv> would do, but it also saves and loads the x87 unit, which takes longer than a small
// kernel.
#if defined(__x86_64__)
class KernelFloatMode {
 public:
  KernelFloatMode() {
    constexpr std::uint32_t flags = 0x3f;
    constexpr std::uint32_t all_traps_masked = 0x1f80;
    if ((saved_ & ~flags) != all_traps_masked) {
      __builtin_ia32_ldmxcsr(all_traps_masked);
    }
  }
  ~KernelFloatMode() {
    if (__builtin_ia32_stmxcsr() != saved_) {
      __builtin_ia32_ldmxcsr(saved_);
    }
  }

 private:
  std::uint32_t saved_ = __builtin_ia32_stmxcsr();
};
#else
class KernelFloatMode {
 public:
  KernelFloatMode() {
    asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(control_), "=r"(flags_));
    if (control_ != 0) {
      asm volatile("msr fpcr, xzr");
    }
  }
  ~KernelFloatMode() {
    if (control_ != 0) {
      asm volatile("msr fpcr, %0" : : "r"(control_));
    }
    asm volatile("msr fpsr, %0" : : "r"(flags_));
  }

 private:
  std::uint64_t control_ = 0;
  std::uint64_t flags_ = 0;
};
#endif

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

void call_as_kernel(std::span<std::byte> stack, void (*function)(void*) noexcept, void* argument) {
  const KernelFloatMode mode;
  if (stack.empty()) {
    function(argument);
  } else {
    weft_call_on_stack(argument, function, stack.data() + stack.size());
  }
}

}  // namespace weft::cpu
