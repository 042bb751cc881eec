#include "core/check/order/order.hpp"

#include <mutex>
#include <utility>

#include "base/config.hpp"
#include "core/check/order/archive.hpp"
#include "core/check/order/command_footprint.hpp"
#include "core/observer.hpp"
#include "core/queue.hpp"

namespace weft::check {

/// All but the footprint is under the checker's lock.
struct Lineage {
  /// Adds the event, and all that led to it, to `later`.
  void pass_on_to(Past& later) const {
    later.add(*past);
    later.add(own);
  }

  core::Clock::time_point enqueued = core::Clock::now();
  CallSite site;
  /// Until they are worked into `past`.
  std::vector<std::shared_ptr<const Lineage>> earlier;
  std::shared_ptr<const Past> seen_by_host;

  std::unique_ptr<Past> past;  ///< Null until its turn has come.
  Past::Number own = 0;        ///< 0, which every past includes, if it has no record.

  std::mutex footprint_mutex;
  std::optional<Footprint> footprint;
};

namespace {

std::atomic<std::uint64_t> queues_made = 0;

/// For one command. More would only add to a count.
constexpr std::size_t most_findings = 8;

bool is_call(const core::Task& task) { return std::holds_alternative<core::Call>(task.command()); }

void absorb(Lineage& lineage, Footprint&& footprint) {
  const std::scoped_lock hold(lineage.footprint_mutex);
  if (lineage.footprint) {
    lineage.footprint->absorb(std::move(footprint));
  } else {
    lineage.footprint = std::move(footprint);
  }
}

/// Null for a task that has touched nothing, or that is Weft's own.
std::shared_ptr<const Record> make_record(const core::Task& task) {
  if (task.queue() == nullptr || task.place() != core::host) {
    return nullptr;
  }
  Lineage& lineage = *task.lineage;
  if (std::optional<Footprint> footprint = footprint_of(task.command(), lineage.site)) {
    absorb(lineage, std::move(*footprint));
  }
  if (!lineage.footprint) {
    return nullptr;
  }
  auto record = std::make_shared<Record>(
      std::move(*lineage.footprint),
      Record::Origin{task.queue()->name(), task.is_in_graph(), lineage.enqueued});
  return record->is_empty() ? nullptr : record;
}

/// The host is one party, since its threads can tell each other what they have seen in ways that
/// Weft never hears of. Other processes are part of it for the same reason.
class Checker final : public core::Observer {
 public:
  static Checker& instance() {
    static auto* const checker = new Checker;  // Commands outlive the static destructors.
    return *checker;
  }

  bool has_seen(const Lineage& lineage) {
    const std::scoped_lock hold(lock_);
    return lineage.own != 0 ? host_->includes(lineage.own) : host_->includes(*lineage.past);
  }

 private:
  void on_made(const core::Task& task) override {
    task.lineage = std::make_shared<Lineage>();
    task.lineage->site = call_site_for(task.command());
    ++unfinished_;
  }

  void on_followed(const core::Task& task, const core::Event& earlier) override {
    if (task.lineage) {
      const std::scoped_lock hold(lock_);
      if (!earlier.lineage && !earlier.is_done()) {
        earlier.lineage = std::make_shared<Lineage>();
      }
      task.lineage->earlier.push_back(earlier.lineage);
    }
  }

  void on_released(const core::Task& task) override {
    if (task.lineage) {
      const std::scoped_lock hold(lock_);
      task.lineage->seen_by_host = host_;
    }
  }

  /// A host function or a message tells the host how far its queue has come. The host may also
  /// learn of a message's end before its command ends, so that gets its record now.
  void on_begun(const core::Task& task) override {
    if (!task.lineage) {
      return;
    }
    Lineage& lineage = *task.lineage;
    const bool tells_host = is_call(task);
    {
      const std::scoped_lock hold(lock_);
      work_out_past(lineage);
      if (tells_host) {
        edit_host().add(*lineage.past);
      }
    }
    if (tells_host) {
      compare(lineage, make_record(task));
      const std::scoped_lock hold(lock_);
      calls_.add(lineage.own);
    }
  }

  void on_ended(const core::Task& task, core::Outcome outcome) override {
    if (!task.lineage) {
      return;
    }
    Lineage& lineage = *task.lineage;
    {
      const std::scoped_lock hold(lock_);
      work_out_past(lineage);
      if (is_call(task)) {  // It may have been waiting for the host, or for another call.
        lineage.past->add(*host_);
        lineage.past->add(calls_);
      }
      if (outcome != core::Outcome::succeeded) {  // Those who could follow it may be let off.
        lineage.pass_on_to(edit_host());
      }
    }
    if (outcome == core::Outcome::succeeded && !is_call(task)) {
      compare(lineage, make_record(task));
    }
    lineage.footprint.reset();
    --unfinished_;
  }

  /// The host ends the events that are not tasks, and so passes on what it has seen by then.
  void on_concluded(const core::Event& event) override {
    const std::scoped_lock hold(lock_);
    if (!event.lineage) {
      event.lineage = std::make_shared<Lineage>();
    }
    if (!event.lineage->past) {
      event.lineage->past = std::make_unique<Past>(*host_);
    }
  }

  void on_seen(const core::Event& event, core::Status status) override {
    Archive::Records dropped;
    const std::scoped_lock hold(lock_);
    if (status < core::Status::running || !event.lineage || !event.lineage->past) {
      return;
    }
    if (status == core::Status::done) {
      event.lineage->pass_on_to(edit_host());
    } else {
      edit_host().add(*event.lineage->past);
    }
    if (unfinished_ == 0) {
      archive_.forget(*host_, dropped);
    }
  }

  /// These two need the lock.
  void work_out_past(Lineage& lineage) {
    if (!lineage.past) {
      lineage.past = std::make_unique<Past>(lineage.seen_by_host ? *lineage.seen_by_host : *host_);
      lineage.seen_by_host.reset();
    }
    for (const std::shared_ptr<const Lineage>& earlier : std::exchange(lineage.earlier, {})) {
      if (earlier && earlier->past) {
        earlier->pass_on_to(*lineage.past);
      } else {  // A GPU may tell of ends out of turn. What is not known counts as order.
        *lineage.past = Past(archive_.last());
      }
    }
  }

  Past& edit_host() {
    if (host_.use_count() > 1) {
      host_ = std::make_shared<Past>(*host_);
    }
    return *host_;
  }

  void compare(Lineage& lineage, const std::shared_ptr<const Record>& record) {
    if (!record) {
      return;
    }
    Archive::Records dropped;
    std::unique_lock hold(lock_);
    const Archive::Records rivals = archive_.rivals_of(*record, *lineage.past);
    lineage.own = archive_.add(record, *lineage.past, dropped);
    hold.unlock();

    std::size_t findings = 0;
    for (auto rival = rivals.begin(); rival != rivals.end() && findings < most_findings; ++rival) {
      if (const std::optional<Finding> finding = record->clash_with(**rival)) {
        report(*finding);
        ++findings;
      }
    }
  }

  core::SpinLock lock_;
  Archive archive_;
  std::shared_ptr<Past> host_ = std::make_shared<Past>();  ///< Tasks share it until it changes.
  Past calls_;                                             ///< Those that have begun.
  std::atomic<std::size_t> unfinished_ = 0;
  core::ForkGuard fork_guard_{lock_};
};

}  // namespace

void start_checking_order() {
  static std::once_flag once;
  if (config().check.order) {
    std::call_once(once, [] { core::Observer::enlist(Checker::instance()); });
  }
}

bool is_seen(const Lineage& lineage) { return Checker::instance().has_seen(lineage); }

void count_queue() { ++queues_made; }

bool may_have_rivals(const core::Task& task) {
  const core::Queue* const queue = task.queue();
  return queues_made > 1 || task.is_in_graph() || queue == nullptr || !queue->options().in_order;
}

void hand_in(const core::Task& task, Footprint&& footprint) {
  if (task.lineage) {
    absorb(*task.lineage, std::move(footprint));
  }
}

}  // namespace weft::check
