#pragma once

#include <memory>
#include <thread>

#include "gather_scatter/exchange/countdown.hpp"
#include "gather_scatter/exchange/heading.hpp"
#include "gather_scatter/exchange/route.hpp"

namespace weft::gs {

/// Takes slabs along a route, round after round, by notified puts into a window of its own.
/// tests/gather_scatter/exchange.pml is a model of it.
///
/// Rounds use the window's two halves in turn. A rank ends a round only when it has a slab from
/// each peer, so it is never more than one round ahead of any, and overwrites nothing that is still
/// being read. Notices are counted, so one that comes early is kept.
///
/// After a round has failed, all do. The peers hear of that in place of the next slab.
class Exchange {
 public:
  struct Round {
    Intent intent;
    std::size_t slot_bytes = least_slot_bytes;
    std::thread::id waiter;  ///< As for `share_out`.
  };

  /// Hears of the neighbours' values as they land, and may go on with them until its sequel.
  using Landed = comm::Function<std::uint32_t /*first*/, std::uint32_t /*slots*/, comm::Sequel>;

  /// Collective.
  Exchange(const Parley& parley, Route route);

  [[nodiscard]] const std::shared_ptr<comm::WindowState>& window() const { return window_; }
  [[nodiscard]] comm::Method method() const { return route_.method; }

  // The rest need the window to be in use.

  /// Slot 0 of the next round. What has landed there stays until the round after that is sent.
  [[nodiscard]] std::byte* slots(std::size_t slot_bytes) const;

  /// Starts a round, once its own slabs are filled. Throws if an earlier one has failed.
  void send(const Round& round);
  [[nodiscard]] bool is_in_round() const { return is_in_round_; }
  /// Ends it, if that takes no waiting and nothing is wrong.
  bool try_finish();
  /// Ends it. The sequel runs when all has landed, and all puts have left this rank.
  comm::Routine finish(Landed landed, comm::Sequel sequel);

  /// A round that fails leaves its puts to go on.
  [[nodiscard]] bool is_sending() const { return departures_.has_branches(); }
  /// Null unless a round has failed.
  [[nodiscard]] const std::exception_ptr& failure() const { return failure_; }

 private:
  static constexpr std::size_t least_slot_bytes = 4;

  /// Where a rank's slab for one peer lands. The slots in front of the junction are the rank's own.
  /// So a peer that is wrong about their size can garble only what is checked before it is used.
  struct Landing {
    std::uint64_t junction;
    std::uint64_t half_bytes;
    std::uint64_t slot;  ///< From the junction.

    [[nodiscard]] std::size_t offset(std::uint32_t round, std::size_t slot_bytes) const {
      return (round % 2 * half_bytes) + junction + (slot * slot_bytes);
    }
  };

  [[nodiscard]] Landing landing_of(const Route::Link& link) const;
  [[nodiscard]] std::byte* address_of(Route::Slot slot) const;
  [[nodiscard]] int rank() const { return window_->channel().rank(); }

  void move(std::span<const Route::Move> moves) const;
  void post(std::size_t stage);
  void put(int peer, const comm::Segment& slab, std::size_t offset);
  /// Takes the notice of the link's slab, if that has come.
  [[nodiscard]] bool try_take(const Route::Link& link) const;
  void await(const Route::Link& link, const Landed& landed);
  [[nodiscard]] Heading heading_of(const Route::Link& link, std::size_t slot_bytes) const;
  [[nodiscard]] bool agrees(const Route::Link& link) const;
  void check(const Route::Link& link) const;
  void end_round();
  void break_down(std::size_t failed_stage);

  Route route_;
  std::size_t junction_;
  std::size_t half_bytes_;
  std::shared_ptr<comm::WindowState> window_;
  std::vector<std::vector<Landing>> landings_;  ///< At the peers, by stage and link.
  bool injects_in_parallel_ = false;

  std::uint32_t number_ = 1;  ///< Of the round that is under way, or else of the next.
  Round round_;
  bool is_in_round_ = false;
  std::size_t heard_links_ = 0;  ///< Whose notices `try_finish` has taken.
  Countdown stage_end_;
  Countdown departures_;  ///< Of the round's puts.
  std::exception_ptr failure_;
  std::array<Heading, 2> last_words_{};  ///< For this round and for the next.
};

}  // namespace weft::gs
