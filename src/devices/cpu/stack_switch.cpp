#include "devices/cpu/stack_switch.hpp"

#include <array>
#include <new>

static_assert(offsetof(weft::image::CpuExchange, other_stack) == 0);

#define WEFT_FUNCTION(name) \
  ".p2align 4; .globl " #name "; .hidden " #name "; .type " #name ", %function; " #name ":"
#define WEFT_END(name) ".size " #name ", . - " #name "\n"

#if defined(__x86_64__)

#define WEFT_SAVE "push %rbx; push %r12; push %r13; push %r14; push %r15\n"
#define WEFT_RESTORE "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"

// clang-format off
asm(".pushsection .text\n"
    WEFT_FUNCTION(weft_call_on_stack) R"(
  .cfi_startproc
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
)" WEFT_SAVE R"(
  mov %rbp, (%rcx)
  test %rdx, %rdx
  cmovnz %rdx, %rsp
  and $-16, %rsp
  call *%rsi
1:
  lea -40(%rbp), %rsp
)" WEFT_RESTORE R"(
  .cfi_def_cfa %rsp, 8
  ret
  .cfi_endproc
)" WEFT_END(weft_call_on_stack)
    WEFT_FUNCTION(weft_abandon_call) R"(
  mov %rdi, %rbp
  jmp 1b
)" WEFT_END(weft_abandon_call)
    WEFT_FUNCTION(weft_swap_stacks) "push %rbp\n" WEFT_SAVE R"(
  mov (%rdi), %rax
  mov %rsp, (%rdi)
  mov %rax, %rsp
)" WEFT_RESTORE R"(
  pop %rax  # A return would always be mispredicted.
  jmp *%rax
)" WEFT_END(weft_swap_stacks)
    ".popsection");
// clang-format on

namespace {
struct FirstFrame {
  std::array<void*, 6> registers{};
  weft::image::CpuFibre start = nullptr;
  void* caller = nullptr;
};
}  // namespace

#elif defined(__aarch64__)

#define WEFT_PAIRS(move)                                                                          \
  #move " x29, x30, [sp];" #move " x19, x20, [sp, #16];" #move " x21, x22, [sp, #32];" #move      \
        " x23, x24, [sp, #48];" #move " x25, x26, [sp, #64];" #move " x27, x28, [sp, #80];" #move \
        " d8, d9, [sp, #96];" #move " d10, d11, [sp, #112];" #move " d12, d13, [sp, #128];" #move \
        " d14, d15, [sp, #144]\n"
#define WEFT_SAVE "sub sp, sp, #160\n" WEFT_PAIRS(stp)
#define WEFT_RESTORE WEFT_PAIRS(ldp) "add sp, sp, #160\n"

// clang-format off
asm(".pushsection .text\n"
    WEFT_FUNCTION(weft_call_on_stack) ".cfi_startproc\n" WEFT_SAVE R"(
  mov x29, sp
  .cfi_def_cfa x29, 160
  .cfi_offset x29, -160
  .cfi_offset x30, -152
  str x29, [x3]
  cmp x2, #0
  csel x2, x2, x29, ne
  mov sp, x2
  blr x1
1:
  mov sp, x29
)" WEFT_RESTORE R"(
  .cfi_def_cfa sp, 0
  .cfi_restore x29
  .cfi_restore x30
  ret
  .cfi_endproc
)" WEFT_END(weft_call_on_stack)
    WEFT_FUNCTION(weft_abandon_call) R"(
  mov x29, x0
  b 1b
)" WEFT_END(weft_abandon_call)
    WEFT_FUNCTION(weft_swap_stacks) WEFT_SAVE R"(
  ldr x1, [x0]
  mov x2, sp
  str x2, [x0]
  mov sp, x1
)" WEFT_RESTORE "ret\n" WEFT_END(weft_swap_stacks)
    ".popsection");
// clang-format on

namespace {
struct FirstFrame {
  void* caller = nullptr;
  weft::image::CpuFibre start = nullptr;
  std::array<void*, 18> registers{};
};
}  // namespace

#else
#error "Weft's CPU device runs on x86-64 and AArch64"
#endif

namespace weft::cpu {

// A swap leaves the first argument's register alone, so the fibre receives the exchange.
std::byte* suspend_at_start(std::byte* top, image::CpuFibre fibre) {
  std::byte* const frame = top - sizeof(FirstFrame);
  new (frame) FirstFrame{.start = fibre};
  return frame;
}

}  // namespace weft::cpu
