// The library that turns Weft's events into LTTng's tracepoints.

#include <dlfcn.h>
#include <lttng/ust-fork.h>
#include <pthread.h>

#include <csignal>

#include "runtime/trace/lttng.hpp"

#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "runtime/trace/lttng/tracepoints.hpp"

#define WEFT_EACH_TRACEPOINT(X)    \
  X(call_began, CallBegan)         \
  X(call_ended, CallEnded)         \
  X(build, Built)                  \
  X(command_queued, CommandQueued) \
  X(command_began, CommandBegan)   \
  X(command_ended, CommandEnded)   \
  X(message_began, MessageBegan)   \
  X(message_ended, MessageEnded)

namespace weft::trace {
namespace {

bool is_wanted() {
#define WEFT_IS_ENABLED(name, Facts) lttng_ust_tracepoint_enabled(weft, name) ||
  return WEFT_EACH_TRACEPOINT(WEFT_IS_ENABLED) false;
}

#define WEFT_FIRE(name, Facts)                        \
  void fire(const Event& event, const Facts& facts) { \
    lttng_ust_tracepoint(weft, name, event, facts);   \
  }
WEFT_EACH_TRACEPOINT(WEFT_FIRE)

void fire_tracepoint(const Event& event) {
  std::visit([&](const auto& facts) { fire(event, facts); }, event.facts);
}

/// LTTng must be told of a fork. Its users preload a library for that, but a program that only
/// happens to load this one knows nothing of the need.
void follow_forks() {
  if (dlopen("liblttng-ust-fork.so.1", RTLD_NOW | RTLD_NOLOAD) == nullptr) {
    static thread_local sigset_t signals;
    pthread_atfork([] { lttng_ust_before_fork(&signals); },
                   [] { lttng_ust_after_fork_parent(&signals); },
                   [] { lttng_ust_after_fork_child(&signals); });
  }
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const Provider weft_lttng{is_wanted, follow_forks,
                                                                    fire_tracepoint};

}  // namespace weft::trace
