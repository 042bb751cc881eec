#pragma once

#include <map>
#include <optional>

#include "gather_scatter/call.hpp"

namespace weft::gs {

/// What <weft/gather_scatter.hpp> calls a GatherScatter. It runs its jobs one at a time, in the
/// order of their tickets, whichever queues they are on.
class Instance : public std::enable_shared_from_this<Instance> {
 public:
  using Ticket = comm::Collectives::Ticket;

  /// Collective.
  Instance(const Parley& parley, std::span<const std::int64_t> ids, comm::Method method);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Exchange& exchange() const { return *exchange_; }

  /// Makes it at first use.
  const DeviceFolds& folds_on(core::Device& device);

  // The rest need the exchange's window to be in use.

  [[nodiscard]] Ticket next_ticket() const { return next_ticket_; }
  Ticket take_ticket() { return next_ticket_++; }
  /// The job lasts until the sequel. A begin's goes on until its end, and is shared for that.
  void start(Ticket ticket, std::shared_ptr<const Job> job, comm::Sequel sequel);
  /// For host code. Takes a ticket, and returns when the job has ended.
  void run(Job job);
  /// Tells the neighbours that this rank leaves a job out. They fail, unless they do so too.
  void skip(Ticket ticket, Phase phase, comm::Sequel sequel);

  /// Does part of the interior, for a begin that has run.
  void help();

 private:
  struct Turn {
    Phase phase;
    std::shared_ptr<const Job> job;  ///< Null if it is skipped.
    comm::Sequel sequel;
    comm::Tally::Token use;
  };

  bool is_due(Ticket ticket);
  void line_up(Ticket ticket, Turn turn);
  std::optional<Turn> next_turn();
  comm::Routine serve(std::shared_ptr<Instance> self, Turn turn);
  comm::Routine carry_out(const Turn& turn, comm::Sequel sequel);

  Plan plan_;
  std::unique_ptr<Exchange> exchange_;
  std::map<core::Device*, DeviceFolds> devices_;

  std::atomic<Ticket> next_ticket_ = 1;
  core::SpinLock lock_;
  Ticket due_ticket_ = 1;
  std::map<Ticket, Turn> waiting_;

  std::shared_ptr<const Job> begun_;
  std::atomic<std::size_t> helped_batches_ = 0;  ///< Of the interior of `begun_`.
};

}  // namespace weft::gs
