#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "comm/progress.hpp"
#include "comm/ucx/lane.hpp"
#include "comm/ucx/mailbox.hpp"
#include "comm/ucx/vigil.hpp"

namespace weft::comm::ucx {

/// A UCX context with its lanes, which many communicators share. All messages come in on the home
/// lane. The others only inject small ones, and are made when threads get in each other's way.
class Station final : public Source, public std::enable_shared_from_this<Station> {
 public:
  /// The one that this process has for the purpose, or else a new one.
  static std::shared_ptr<Station> get(const Purpose& purpose);

  explicit Station(const Purpose& purpose);
  ~Station() override;

  [[nodiscard]] const Context& context() const { return context_; }
  [[nodiscard]] Lane& home() { return home_; }
  [[nodiscard]] bool is_for_connections() const { return is_for_connections_; }
  /// Of the home lane. No two processes have the same.
  [[nodiscard]] std::vector<std::byte> address();

  /// The peer at that address, which is new unless it is known and alive.
  std::shared_ptr<Peer> peer_at(Bytes address, const ProcessName& name);
  /// The other end of a connection. The caller holds the home lane.
  std::shared_ptr<Peer> peer_through(const ucp_ep_params_t& parameters);

  /// Messages with its key go to the mailbox from now on. The caller holds the home lane.
  void add(Mailbox& mailbox);
  /// Has the next poll deliver what the mailbox keeps. The caller holds the home lane.
  void catch_up_soon(Mailbox& mailbox);
  void open(Mailbox& mailbox, Inbox& inbox);
  void remove(Mailbox& mailbox);

  [[nodiscard]] bool send(Peer& peer, Envelope envelope, Bytes header, Segments body, Done& done);
  [[nodiscard]] bool try_send(Peer& peer, Envelope envelope, Bytes header, Bytes body);

  /// Waits a moment for the peers to confirm that they have all that was sent. Those of connections
  /// are let go when they have, however long that takes.
  void take_leave(std::span<const std::shared_ptr<Peer>> peers);

  /// The next poll closes its endpoints, tells its mailboxes, and then fails `done`. Any lane may
  /// be held.
  void lose(Peer& peer, std::string reason, Done done = {});

  bool poll() override;
  Rest prepare_to_rest() override;

 private:
  static ucs_status_t on_message(void* station, const void* header, std::size_t header_size,
                                 void* body, std::size_t body_size,
                                 const ucp_am_recv_param_t* details) noexcept;

  [[nodiscard]] std::span<Lane* const> lanes() const { return {lanes_.data(), lane_count_}; }
  bool inject(Peer& peer, Envelope envelope, Bytes header, Segments body, std::uint32_t options,
              Done& done);
  void note_collision();
  void attend_to_news();
  void bury(Peer& peer);

  const bool is_for_connections_;
  Context context_;
  Lane home_;
  int descriptor_ = -1;

  std::mutex growth_mutex_;
  std::vector<std::unique_ptr<Lane>> further_lanes_;
  std::vector<Lane*> lanes_;  ///< As long as it may ever get, with `home_` first.
  std::atomic<std::size_t> lane_count_ = 1;
  std::size_t moves_ = 0;

  // The home lane guards these.
  std::unordered_map<std::string, std::shared_ptr<Peer>> ranks_;  ///< By address.
  std::unordered_map<Peer*, std::shared_ptr<Peer>> connected_;
  std::unordered_map<std::uint64_t, Mailbox*> mailboxes_;
  std::vector<Mailbox*> behind_;
  Vigil vigil_;

  std::atomic<bool> has_news_ = false;
  std::mutex news_mutex_;
  std::vector<std::shared_ptr<Peer>> newly_lost_;
  std::vector<Done> failed_;

  // The polling thread's own.
  std::uint32_t polls_ = 0;
  bool has_passed_home_by_ = false;
  bool was_kept_awake_ = false;
  bool has_rested_in_vain_ = false;
};

}  // namespace weft::comm::ucx
