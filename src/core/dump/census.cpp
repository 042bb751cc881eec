// Keeps a note for each listing, and prints them on the signal.

#include <fmt/core.h>
#include <unistd.h>

#include <mutex>

#include "base/config.hpp"
#include "core/command_name.hpp"
#include "core/dump/notes.hpp"
#include "core/dump/signal.hpp"
#include "core/observer.hpp"
#include "core/queue.hpp"

namespace weft::dump {
namespace {

int own_rank = -1;

class Census final : public core::Observer {
 public:
  static Census& instance() {
    static auto* const census = new Census;  // Objects outlive the static destructors.
    return *census;
  }

  std::uint64_t add(Note note) {
    const std::scoped_lock hold(lock_);
    notes_.emplace_hint(notes_.end(), ++count_, std::move(note));
    return count_;
  }

  void remove(std::uint64_t number) {
    const std::scoped_lock hold(lock_);
    notes_.erase(number);
  }

  void edit(const Listing& listing, const auto& change) {
    const std::scoped_lock hold(lock_);
    if (const auto found = notes_.find(listing.number()); found != notes_.end()) {
      change(found->second);
    }
  }

  std::vector<std::string> lines() {
    const std::scoped_lock hold(lock_);
    return describe(notes_, core::Clock::now());
  }

 private:
  void on_made(const core::Task& task) override {
    const core::Queue* const queue = task.queue();
    const bool is_transfer = queue == nullptr && std::holds_alternative<core::Copy>(task.command());
    std::string name = is_transfer ? "a transfer of a buffer" : core::describe(task.command());
    edit(task.listing(), [&](Note& note) {
      note.name = std::move(name);
      note.queue = queue != nullptr ? queue->listing().number() : 0;
    });
  }

  void on_followed(const core::Task& task, const core::Event& earlier) override {
    if (!earlier.is_done()) {
      task.listing().wait_for(earlier.listing());
    }
  }

  void on_begun(const core::Task& task) override {
    edit(task.listing(), [](Note& note) {
      note.is_running = true;
      note.since = core::Clock::now();
    });
  }

  void on_concluded(const core::Event& event) override {
    edit(event.listing(), [](Note& note) { note.is_done = true; });
  }

  void forget_threads() {
    std::erase_if(notes_, [](const auto& entry) { return entry.second.kind == Kind::wait; });
  }

  core::SpinLock lock_;
  Notes notes_;
  std::uint64_t count_ = 0;
  core::ForkGuard fork_guard_{lock_, [this] { forget_threads(); }};
};

/// Each line has the tag, since a launcher mixes the output of its ranks. It is written straight to
/// the descriptor, since a thread that hangs may hold the lock of `stderr`.
void print() {
  const std::string tag = own_rank < 0 ? fmt::format("process {}", getpid())
                                       : fmt::format("process {}, rank {}", getpid(), own_rank);
  std::string text;
  for (const std::string& line : Census::instance().lines()) {
    text += fmt::format("weft [{}] {}\n", tag, line);
  }
  text += fmt::format("weft [{}] End of the dump\n", tag);
  for (std::string_view rest = text; !rest.empty();) {
    const ssize_t written = write(STDERR_FILENO, rest.data(), rest.size());
    if (written <= 0) {
      return;
    }
    rest.remove_prefix(written);
  }
}

}  // namespace

std::atomic<bool> Listing::is_on = false;

void start(int rank) {
  static std::once_flag once;
  if (config().dump_on_signal) {
    std::call_once(once, [rank] {
      own_rank = rank;
      core::Observer::enlist(Census::instance());
      listen(print);
      Listing::is_on = true;
    });
  }
}

void Listing::open(Kind kind, std::uint64_t bytes) {
  keep_listening();
  number_ = Census::instance().add({.kind = kind,
                                    .bytes = bytes,
                                    .since = core::Clock::now(),
                                    .thread = kind == Kind::wait ? gettid() : 0});
}

void Listing::close() const { Census::instance().remove(number_); }

void Listing::rename(std::string name) const {
  Census::instance().edit(*this, [&](Note& note) { note.name = std::move(name); });
}

void Listing::become(Kind kind) const {
  Census::instance().edit(*this, [&](Note& note) { note.kind = kind; });
}

void Listing::follow(const Listing& event) const {
  Census::instance().edit(*this, [&](Note& note) { note.after.push_back(event.number_); });
}

}  // namespace weft::dump
