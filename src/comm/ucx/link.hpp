#pragma once

#include <memory>
#include <vector>

#include "comm/ucx/station.hpp"

namespace weft::comm::ucx {

/// One communicator's use of a station.
class Link final : public Transport {
 public:
  /// For a job, which then has to `meet`.
  Link(std::shared_ptr<Station> station, int rank, int size);
  /// For a connection. The caller holds the home lane.
  Link(const std::shared_ptr<Peer>& other_end, int rank);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override;

  /// Collective.
  void meet(const Roster& roster);
  [[nodiscard]] Mailbox& mailbox() { return mailbox_; }

  void open(Inbox& inbox) override;
  bool send(int peer, Bytes header, Segments body, Done done) override;
  bool try_send(int peer, Bytes header, Bytes body) override;
  void abandon(int peer, std::string_view reason) override;
  [[nodiscard]] bool reaches(const core::Device& device) const override;
  std::unique_ptr<Exposure> expose(const Segment& memory) override;
  std::unique_ptr<RemoteMemory> attach(int peer, Bytes key) override;
  [[nodiscard]] std::string describe(int peer) override;

 private:
  void send_to_self(Bytes header, Segments body);

  std::shared_ptr<Station> station_;
  int rank_;
  Mailbox mailbox_;
  std::vector<std::uint64_t> keys_;  ///< Of each rank's mailbox.
};

}  // namespace weft::comm::ucx
