#include "devices/cpu/fault_handler.hpp"

#include <pthread.h>
#include <ucontext.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <mutex>
#include <utility>

#include "devices/cpu/stack_switch.hpp"
#include "devices/cpu/workspace.hpp"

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

void pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction earlier = earlier_actions[signal];
  const bool was_sent = info->si_code <= 0;
  if (earlier.sa_handler == SIG_IGN && was_sent) {
    return;
  }
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    // A fault happens again on return, and so leaves a core dump of the right place.
    if (was_sent || signal == SIGTRAP) {
      std::raise(signal);
    }
    return;
  }
  if ((earlier.sa_flags & SA_RESETHAND) != 0) {
    earlier_actions[signal] = {};
  }
  pthread_sigmask(SIG_BLOCK, &earlier.sa_mask, nullptr);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

void on_fault(int signal, siginfo_t* info, void* context) {
  auto* const recovery = static_cast<Recovery*>(pthread_getspecific(recovery_key));
  if (recovery == nullptr || recovery->way_out == nullptr || info->si_code <= 0) {
    pass_on(signal, info, context);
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
  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : fault_signals) {
    struct sigaction earlier{};
    sigaction(signal, &action, &earlier);
    if (earlier.sa_sigaction != on_fault) {
      earlier_actions[signal] = earlier;
    }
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
  struct sigaction current{};
  sigaction(SIGSEGV, nullptr, &current);
  // Any other handler may pass signals on to Weft's, which must not pass them back.
  if (current.sa_handler == SIG_DFL || current.sa_handler == first_displaced) {
    install_handlers();
  }
}

void prepare_for_stack_overflow() { thread_local const SignalStack stack; }

}  // namespace weft::cpu
