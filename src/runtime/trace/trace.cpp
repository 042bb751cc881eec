#include "runtime/trace/trace.hpp"

#include <pthread.h>
#include <unistd.h>

#include <filesystem>
#include <memory>

#include "base/settings.hpp"
#include "runtime/trace/commands.hpp"
#include "runtime/trace/journal.hpp"
#include "runtime/trace/lttng.hpp"

namespace weft::trace {
namespace {

/// Plain values, since programs call Weft from the destructors of threads and of statics.
struct ThreadState {
  std::int32_t id = 0;
  const char* call = nullptr;
};
thread_local ThreadState this_thread;

/// Made at the first event, so a child that only forks to run another program leaves no file.
std::atomic<Journal*> journal = nullptr;

void leave_journal_to_parent() {
  journal = nullptr;
  this_thread = {};
}

[[gnu::destructor]] void publish_journal() {
  if (const Journal* const own = journal) {
    own->publish();
  }
}

/// Where events go.
struct Sinks {
  std::string folder;
  Size limit;
  const Provider* lttng;

  explicit Sinks(const Config& settings)
      : folder(settings.trace_dir),
        limit(settings.trace_limit),
        lttng(load_lttng_provider(settings.lttng)) {
    if (!folder.empty()) {
      std::error_code ignored;  // The journal will say what is wrong.
      folder = (std::filesystem::current_path(ignored) / folder).string();
      std::filesystem::create_directories(folder, ignored);
    }
    if (any()) {
      pthread_atfork(nullptr, nullptr, leave_journal_to_parent);
      trace_commands();
    }
    detail::may_be_on = any();
  }

  [[nodiscard]] bool any() const { return !folder.empty() || lttng != nullptr; }

  [[nodiscard]] Journal& own_journal() const {
    Journal* known = journal.load(std::memory_order_acquire);
    if (known != nullptr) {
      return *known;
    }
    // A lock might be held across a fork. The loser of a race leaves only an empty file.
    auto made = std::make_unique<Journal>(folder, limit);
    return journal.compare_exchange_strong(known, made.get()) ? *made.release() : *known;
  }
};

const Sinks& sinks() {
  static const auto* const instance = new Sinks(peek_at_settings());
  return *instance;
}

}  // namespace

void emit(const Event& event) noexcept {
  const Sinks& all = sinks();
  if (!all.folder.empty()) {
    if (this_thread.id == 0) {
      this_thread.id = gettid();
    }
    all.own_journal().append(event, this_thread.id);
  }
  if (all.lttng != nullptr) {
    all.lttng->emit(event);
  }
}

const char* current_call() noexcept { return this_thread.call; }

constinit std::atomic<bool> detail::may_be_on = true;

bool detail::decide() noexcept { return sinks().any(); }

bool detail::begin_call(const char* name) noexcept {
  if (this_thread.call != nullptr) {
    return false;
  }
  this_thread.call = name;
  emit({now(), CallBegan{}, name});
  return true;
}

void detail::end_call() noexcept {
  this_thread.call = nullptr;
  emit({now(), CallEnded{}});
}

}  // namespace weft::trace
