#include "core/fault_signals.hpp"

#include <pthread.h>

namespace weft::core {

void install_fault_handler(int signal, FaultHandler handler, struct sigaction& displaced) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  struct sigaction earlier{};
  if (sigaction(signal, &action, &earlier) == 0 && earlier.sa_sigaction != handler) {
    displaced = earlier;
  }
}

void pass_on_fault(struct sigaction& displaced, int signal, siginfo_t* info, void* context) {
  const struct sigaction earlier = displaced;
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
    displaced = {};
  }
  pthread_sigmask(SIG_BLOCK, &earlier.sa_mask, nullptr);
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

bool fault_handler_was_removed(void (*displaced)(int)) {
  struct sigaction current{};
  sigaction(SIGSEGV, nullptr, &current);
  return current.sa_handler == SIG_DFL || current.sa_handler == displaced;
}

}  // namespace weft::core
