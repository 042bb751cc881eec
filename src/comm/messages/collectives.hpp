#pragma once

#include <atomic>
#include <vector>

#include "comm/messages/matcher.hpp"
#include "comm/messages/reduction.hpp"
#include "comm/routine.hpp"

namespace weft::comm {

/// Barriers and reductions, by recursive doubling.
///
/// All of them pair the same ranks in the same order, so ranks that disagree about one find out
/// rather than hang, and a sum has the same bits however its length has it cut up. One that fails
/// anywhere fails everywhere, with all that follow it: the news goes from peer to peer.
class Collectives {
 public:
  /// A collective's place among the others, which every rank must give it alike.
  using Ticket = Tag;

  struct Reduce {
    Scalar scalar;
    Reduction reduction;
    SegmentList in;
    SegmentList out;
  };

  /// What the ranks have to agree on.
  enum class Purpose : std::uint8_t {
    barrier,
    all_reduce,
    opening_window,
    closing_window,
    meeting,
    planning,  ///< A gather-scatter.
  };

  struct Letter {
    int peer;
    Bytes bytes;
  };
  /// Gives the memory for what the peer of the letter at that index has sent.
  using Room = std::function<std::span<std::byte>(std::size_t index, std::size_t bytes)>;

  Collectives(Courier& courier, int rank);

  Ticket take_ticket() { return next_ticket_++; }

  void start(const OperationPtr& operation, Ticket ticket, Purpose purpose, Reduce reduce = {});
  /// For one that this rank will never start.
  void skip(Ticket ticket);

  /// These take a ticket, and wait.
  void run(Purpose purpose, Reduce reduce = {});
  template <class T>
  T reduce_one(Purpose purpose, Scalar scalar, Reduction reduction, T own) {
    const SegmentList memory = segments_of(bytes_of(own));
    run(purpose, {scalar, reduction, memory, memory});
    return own;
  }
  /// Each rank's bytes, one after another. All give the same number.
  std::vector<std::byte> gather(Purpose purpose, Bytes own);
  /// The highest rank that says so, or `any_source`.
  int find_rank(Purpose purpose, bool is_this_one);

  /// Sends each peer its letter, and waits for one of any length from each. One ticket can serve
  /// many swaps, of which each rank makes as many as it needs.
  void swap(Ticket ticket, std::span<const Letter> letters, const Room& room);

  void on_message(const Header& header, Body body);
  /// Returns the failure, if it is news.
  std::exception_ptr on_breakdown(const Header& header);
  void on_end(int peer, const std::exception_ptr& reason) { matcher_.end(peer, reason); }
  /// Returns false if collectives from `first` on were known to fail.
  bool break_down(Ticket first, const std::exception_ptr& reason);
  void stop_keeping() { matcher_.stop_keeping(); }

 private:
  class Run;

  Routine carry_out(OperationPtr operation, Ticket ticket, Purpose purpose, Reduce reduce);

  Courier& courier_;
  int rank_;
  Matcher matcher_;
  std::atomic<Ticket> next_ticket_ = 1;

  std::mutex mutex_;
  Ticket first_broken_ = std::numeric_limits<Ticket>::max();
  std::exception_ptr breakdown_;
};

}  // namespace weft::comm
