#include "core/dump/signal.hpp"

#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "base/log.hpp"
#include "core/sync.hpp"

namespace weft::dump {
namespace {

void (*responder)() = nullptr;
struct sigaction earlier_action;
core::Signal arrivals;
std::atomic<std::uint32_t> answered = 0;
std::atomic<bool> has_thread = false;

void on_signal(int number, siginfo_t* information, void* context) {
  const int code = errno;
  arrivals.wake();
  errno = code;
  if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) {
    return;
  }
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    earlier_action.sa_sigaction(number, information, context);
  } else {
    earlier_action.sa_handler(number);
  }
}

void serve() {
  for (;;) {
    const std::uint32_t seen = arrivals.value();
    if (answered.exchange(seen) == seen) {
      arrivals.wait(seen);
    } else {
      responder();
    }
  }
}

void forget_thread() {
  answered = arrivals.value();
  has_thread = false;
}

}  // namespace

void listen(void (*respond)()) {
  responder = respond;
  pthread_atfork(nullptr, nullptr, forget_thread);
  keep_listening();

  sigaction(SIGUSR2, nullptr, &earlier_action);
  // A program with a handler has chosen whether the signal interrupts its system calls.
  const bool is_handled =
      earlier_action.sa_handler != SIG_DFL && earlier_action.sa_handler != SIG_IGN;
  struct sigaction action = earlier_action;
  action.sa_sigaction = on_signal;
  action.sa_flags =
      SA_SIGINFO | (is_handled ? earlier_action.sa_flags & ~SA_RESETHAND : SA_RESTART | SA_ONSTACK);
  sigaction(SIGUSR2, &action, nullptr);
}

void keep_listening() {
  if (has_thread.load(std::memory_order_relaxed) || has_thread.exchange(true)) {
    return;
  }
  try {
    core::start_thread("weft-dump", serve).detach();
  } catch (const std::system_error& error) {
    tell_user(fmt::format("SIGUSR2 will print nothing, as no thread can start: {}", error.what()));
  }
}

}  // namespace weft::dump
