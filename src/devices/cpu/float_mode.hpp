#pragma once

#include <cstdint>

/// While a KernelFloatMode exists, its thread rounds to nearest, has denormals and takes no
/// floating-point traps. It then gets its own mode and flags back.
namespace weft::cpu {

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

}  // namespace weft::cpu
