#pragma once

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <thread>
#include <unordered_set>

#include "comm/mpi/flights.hpp"
#include "comm/progress.hpp"

namespace weft::comm::mpi {

/// Messages over MPI. Each is a letter, which lands in one of a few receives that are always
/// posted. A long body is sent beside its letter, with a tag of its own, and is received when it is
/// fetched.
///
/// A link outlasts its transport. MPI may give a freed communicator's stray messages to the next
/// one, so the ranks count their letters, and each goes on receiving until it has had them all.
class Link final : public Source, public std::enable_shared_from_this<Link> {
 public:
  /// Collective.
  explicit Link(MPI_Comm comm);

  void open(Inbox& inbox);
  bool send(int peer, Bytes header, Segments body, Done done);
  bool try_send(int peer, Bytes header, Segments body);

  /// Nothing more is sent or delivered. Polls then bring the link to its end.
  void retire();
  /// Ends it where it stands, and leaves the rest to MPI.
  void halt();
  [[nodiscard]] bool has_ended() const { return has_ended_; }

  [[nodiscard]] bool may_call_mpi() const { return is_thread_safe_ || needs_this_thread(); }
  void move_to_this_thread() { owner_ = std::this_thread::get_id(); }

  bool poll() override;
  Rest prepare_to_rest() override;
  [[nodiscard]] bool needs_this_thread() const override {
    return !is_thread_safe_ && !has_ended_ && owner_ == std::this_thread::get_id();
  }

 private:
  class Body;

  /// A letter is this, the header, and the body unless that has a tag.
  struct Envelope {
    std::uint32_t header_bytes;
    std::uint32_t body_bytes;
    int tag;
    std::uint32_t unused = 0;  ///< Aligns the header.
  };

  struct Letter {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t size = 0;
  };

  /// A send or a fetch, in a form that can wait for the thread that may call MPI.
  struct Errand {
    int peer;
    int tag;
    Letter letter;  ///< Empty for a fetch.
    SegmentList body;
    Done done;
    std::unique_ptr<std::byte[]> sink;  ///< For a body that nobody wants.
  };

  using BodyName = std::pair<int, int>;  ///< The sender, and the tag.

  static constexpr int slot_count = 16;
  static constexpr std::size_t slot_bytes = sizeof(Envelope) + most_header_bytes + eager_limit;

  static Letter write_letter(Bytes header, Segments body, int tag);
  int claim_tag();
  void fetch(BodyName name, Segments into, Done done);
  void discard(BodyName name);
  void dispatch(Errand errand);
  void run(Errand errand);
  void post_letter(int peer, Letter letter, Done done);
  void watch(Flight flight);

  bool run_outbox();
  bool receive_letters();
  void deliver(int peer, const std::byte* letter);
  bool land_flights();
  bool wind_down();

  const bool is_thread_safe_;
  std::atomic<std::thread::id> owner_ = std::this_thread::get_id();
  MPI_Comm letters_ = MPI_COMM_NULL;
  MPI_Comm bodies_ = MPI_COMM_NULL;  ///< Apart, so that matching a letter never walks past them.
  int highest_tag_ = 0;

  std::vector<std::atomic<std::uint64_t>> letters_sent_;  ///< To each rank.
  std::atomic<std::size_t> backlog_ = 0;                  ///< Memory held for letters in flight.
  std::atomic<Clock::time_point> busy_until_{};
  std::atomic<bool> has_news_ = false;  ///< In `outbox_` or `new_flights_`.
  std::atomic<bool> is_retired_ = false;
  std::atomic<bool> has_ended_ = false;

  std::mutex mutex_;  ///< Guards this group, and is never held during a call to MPI.
  std::vector<Errand> outbox_;
  std::vector<Flight> new_flights_;
  std::unordered_set<int> tags_in_use_;
  int last_tag_ = 0;
  std::map<BodyName, std::size_t> unfetched_;

  std::mutex polling_;  ///< Guards the rest.
  Inbox* inbox_ = nullptr;
  Flights flights_;
  std::unique_ptr<std::byte[]> slots_;
  std::array<MPI_Request, slot_count> receives_{};
  std::array<std::uint64_t, slot_count> turns_{};  ///< The order in which the slots are filled.
  std::uint64_t letters_received_ = 0;
  std::vector<std::uint64_t> final_counts_;  ///< Empty until the ranks start to add them up.
  std::uint64_t letters_due_ = 0;
  MPI_Request counting_ = MPI_REQUEST_NULL;
};

}  // namespace weft::comm::mpi
