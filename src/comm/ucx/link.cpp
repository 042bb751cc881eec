#include "comm/ucx/link.hpp"

#include <cstring>
#include <random>
#include <utility>

#include "comm/error.hpp"
#include "comm/ucx/one_sided.hpp"
#include "comm/ucx/ucx.hpp"
#include "core/device.hpp"

namespace weft::comm::ucx {
namespace {

/// What a rank tells the others, ahead of its station's address.
struct Introduction {
  std::uint64_t key;
  ProcessName name;
};

/// It is never destroyed, so later communicators find their endpoints ready.
std::shared_ptr<Station> station_of_the_job() {
  static const auto& station = *new std::shared_ptr(Station::get({}));
  return station;
}

}  // namespace

std::optional<std::string> obstacle() {
  try {
    station_of_the_job();
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
  }
}

std::unique_ptr<Transport> make_transport(const Roster& roster) {
  auto link = std::make_unique<Link>(station_of_the_job(), roster.rank, roster.size);
  link->meet(roster);
  return link;
}

Link::Link(std::shared_ptr<Station> station, int rank, int size)
    : station_(std::move(station)), rank_(rank), mailbox_(size), keys_(size) {
  std::random_device entropy;
  mailbox_.key = std::uniform_int_distribution<std::uint64_t>(echo_key + 1)(entropy);
  const Lane::Hold hold(station_->home());
  station_->add(mailbox_);
}

Link::Link(const std::shared_ptr<Peer>& other_end, int rank)
    : station_(other_end->station.shared_from_this()), rank_(rank), mailbox_(2), keys_(2) {
  mailbox_.peers[1 - rank] = other_end;
  mailbox_.close_to(rank);
  if (!other_end->is_buried) {
    mailbox_.key = reinterpret_cast<std::uintptr_t>(other_end->endpoints.front());
    station_->add(mailbox_);
  }
}

Link::~Link() {
  if (!Progress::is_inherited()) {
    station_->remove(mailbox_);
    station_->take_leave(mailbox_.peers);
  }
}

void Link::meet(const Roster& roster) {
  Introduction introduction{mailbox_.key, ProcessName::own()};
  const Bytes first_part = bytes_of(introduction);
  std::vector<std::byte> own = station_->address();
  own.insert(own.begin(), first_part.begin(), first_part.end());
  const auto all = roster.all_gather(own);
  for (int rank = 0; rank < roster.size; ++rank) {
    std::memcpy(&introduction, all[rank].data(), sizeof introduction);
    keys_[rank] = introduction.key;
    mailbox_.peers[rank] =
        station_->peer_at(Bytes(all[rank]).subspan(sizeof introduction), introduction.name);
  }
  // UCX may start well with settings under which it reaches nobody, and MPI can then stand in.
  const Lane::Hold hold(station_->home());
  for (const int rank : {rank_, (rank_ + 1) % roster.size}) {
    if (Peer& peer = *mailbox_.peers[rank]; station_->home().endpoint(peer) == nullptr) {
      refuse(Fault::unreachable, "rank {} cannot reach rank {}: {}", rank_, rank, peer.reason);
    }
  }
}

void Link::open(Inbox& inbox) { station_->open(mailbox_, inbox); }

bool Link::send(int peer, Bytes header, Segments body, Done done) {
  Peer* const to = mailbox_.peers[peer].get();
  if (to == nullptr) [[unlikely]] {
    send_to_self(header, body);
    return true;
  }
  return station_->send(*to, {.mailbox = keys_[peer], .source = rank_}, header, body, done);
}

bool Link::try_send(int peer, Bytes header, Bytes body) {
  Peer* const to = mailbox_.peers[peer].get();
  return to != nullptr &&
         station_->try_send(*to, {.mailbox = keys_[peer], .source = rank_}, header, body);
}

/// A connection has only the one endpoint.
void Link::send_to_self(Bytes header, Segments body) {
  std::vector<std::byte> bytes(size_of(body));
  gather(body, bytes.data());
  const Lane::Hold hold(station_->home());
  mailbox_.keep(rank_, header, bytes);
  station_->catch_up_soon(mailbox_);
}

void Link::abandon(int peer, std::string_view reason) {
  if (const auto& silent = mailbox_.peers[peer]) {
    station_->lose(*silent, std::string(reason));
  }
}

bool Link::reaches(const core::Device& device) const {
  return device.kind() == core::DeviceKind::gpu && !station_->is_for_connections() &&
         station_->context().reaches_cuda();
}

std::unique_ptr<Exposure> Link::expose(const Segment& memory) {
  return ucx::expose(station_, memory);
}

std::unique_ptr<RemoteMemory> Link::attach(int peer, Bytes key) {
  return station_->is_for_connections() ? nullptr : ucx::attach(mailbox_.peers[peer], key);
}

std::string Link::describe(int peer) {
  if (!mailbox_.peers[peer]) {
    return "ucx (self)";
  }
  const Lane::Hold hold(station_->home());
  ucp_ep_h endpoint = station_->home().endpoint(*mailbox_.peers[peer]);
  return fmt::format("ucx ({})", endpoint != nullptr ? paths_of(endpoint) : "lost");
}

}  // namespace weft::comm::ucx
