#pragma once

#include <weft/comm/abi.hpp>

#include "comm/channel.hpp"

namespace weft::comm {

using abi::Action;

/// A collective that a layer above carries out, in an order of its own.
class Errand {
 public:
  using Ticket = Collectives::Ticket;

  virtual ~Errand() = default;

  /// Never 0. Each is later given to `start` or to `skip`, while the request's window is in use.
  [[nodiscard]] virtual Ticket take_ticket() const = 0;
  virtual void start(Ticket ticket, Sequel sequel) const = 0;
  virtual void skip(Ticket ticket) const = 0;
};

/// An operation that has been checked, as a value. A graph runs the same one many times.
struct Request {
  Action action{};
  std::shared_ptr<Channel> channel;
  std::shared_ptr<WindowState> window;
  int peer = 0;
  std::int64_t label = 0;
  std::size_t offset = 0;
  SegmentList in;
  SegmentList out;
  AtomicUpdate change;  ///< An all-reduce uses its scalar and its reduction.
  std::vector<std::byte> header;
  std::shared_ptr<const Errand> errand;

  [[nodiscard]] bool is_collective() const {
    return action == Action::barrier || action == Action::all_reduce;
  }
  /// Of its window, or else of its communicator.
  [[nodiscard]] Tally& users() const { return window ? window->users() : channel->users(); }
};

/// Whether all ranks take part, so that it has no one peer.
inline bool involves_all_ranks(Action action) {
  return action == Action::barrier || action == Action::all_reduce ||
         action == Action::gather_scatter;
}

std::string_view name_of(Action action);

/// One run of a request, from its submission to its start. Closing waits for it meanwhile, and a
/// collective has its place among the others. One that is dropped unstarted fails its operation.
class Run {
 public:
  /// `request` must outlast the run.
  Run(const Request& request, OperationPtr operation);
  Run(Run&& other) noexcept = default;
  Run& operator=(Run&&) = delete;
  ~Run();

  [[nodiscard]] const OperationPtr& operation() const { return operation_; }
  /// Failures go to the operation.
  void start() noexcept;

 private:
  [[nodiscard]] Collectives::Ticket take_ticket() const;
  void dispatch(const OperationPtr& operation);
  void dispatch_to_window(const OperationPtr& operation);

  const Request& request_;
  OperationPtr operation_;
  Tally::Token use_;
  Collectives::Ticket ticket_ = 0;
};

/// Ends the operation as cancelled, unless it is too late for that.
bool cancel(Action action, Matcher::Key key, Channel& channel, const OperationPtr& operation);

}  // namespace weft::comm
