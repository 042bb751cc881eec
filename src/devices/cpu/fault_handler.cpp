#include "devices/cpu/fault_handler.hpp"

#include <pthread.h>
#include <ucontext.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <utility>

#include "core/fault_signals.hpp"
#include "devices/cpu/mapping.hpp"
#include "devices/cpu/stack_switch.hpp"

namespace weft::cpu {
namespace {

#if defined(__x86_64__)
constexpr std::array fault_signals{SIGSEGV, SIGBUS, SIGILL};

void abandon_on_return(mcontext_t& context, void* way_out) {
  context.gregs[REG_RIP] = reinterpret_cast<greg_t>(&weft_abandon_call);
  context.gregs[REG_RDI] = reinterpret_cast<greg_t>(way_out);
}
#else
constexpr std::array fault_signals{SIGSEGV, SIGBUS, SIGILL, SIGTRAP};

void abandon_on_return(mcontext_t& context, void* way_out) {
  context.pc = reinterpret_cast<std::uintptr_t>(&weft_abandon_call);
  context.regs[0] = reinterpret_cast<std::uintptr_t>(way_out);
}
#endif

/// Room for the widest registers, and for a chained handler that prints a backtrace.
constexpr std::size_t signal_stack_bytes = std::size_t{256} << 10;

std::array<struct sigaction, NSIG> earlier_actions;
void (*first_displaced)(int) = nullptr;
/// A handler must not touch a thread_local, whose first use in a thread allocates.
pthread_key_t recovery_key;

void on_fault(int signal, siginfo_t* info, void* context) {
  auto* const recovery = static_cast<Recovery*>(pthread_getspecific(recovery_key));
  if (recovery == nullptr || recovery->way_out == nullptr || info->si_code <= 0) {
    core::pass_on_fault(earlier_actions[signal], signal, info, context);
    return;
  }
  recovery->fault = {.signal = signal};
  if (info->si_code != SI_KERNEL) {
    recovery->fault->address = info->si_addr;
  }
  abandon_on_return(static_cast<ucontext_t*>(context)->uc_mcontext,
                    std::exchange(recovery->way_out, nullptr));
}

void install_handlers() {
  for (const int signal : fault_signals) {
    core::install_fault_handler(signal, on_fault, earlier_actions[signal]);
  }
}

/// Gives a thread a stack for signals, unless it has one.
class SignalStack {
 public:
  SignalStack() {
    if (stack_t stack{}; sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
      memory_ = Mapping(signal_stack_bytes);
      stack = {.ss_sp = memory_.bytes().data(), .ss_size = signal_stack_bytes};
      sigaltstack(&stack, nullptr);
    }
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() {
    if (stack_t stack{};
        sigaltstack(nullptr, &stack) == 0 && stack.ss_sp == memory_.bytes().data()) {
      stack.ss_flags = SS_DISABLE;
      sigaltstack(&stack, nullptr);
    }
  }

 private:
  Mapping memory_;
};

}  // namespace

Recovery& Recovery::of_this_thread() {
  thread_local Recovery recovery;
  return recovery;
}

Recovery::Recovery() {
  static std::once_flag once;
  std::call_once(once, [] {
    pthread_key_create(&recovery_key, nullptr);
    install_handlers();
    first_displaced = earlier_actions[SIGSEGV].sa_handler;
  });
  pthread_setspecific(recovery_key, this);
}

void restore_fault_handlers() {
  Recovery::of_this_thread();
  if (core::fault_handler_was_removed(first_displaced)) {
    install_handlers();
  }
}

void prepare_for_stack_overflow() { thread_local const SignalStack stack; }

}  // namespace weft::cpu
