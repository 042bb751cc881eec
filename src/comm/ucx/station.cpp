#include "comm/ucx/station.hpp"

#include <poll.h>
#include <sched.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <map>
#include <utility>

#include "base/log.hpp"
#include "comm/error.hpp"

namespace weft::comm::ucx {
namespace {

constexpr unsigned message_kind = 0;  ///< UCX's number for the handler.

/// Each lane costs some megabytes and a socket for each peer, and few cards gain from more.
constexpr int most_automatic_lanes = 8;
/// Making a lane takes milliseconds, which a chance meeting of two threads does not repay.
constexpr int collisions_before_moving = 8;
/// An idle lane still has keepalives to answer, and perhaps the tail of a message to send.
constexpr std::uint32_t polls_between_idle_lanes = 256;
/// Enough to empty the queues and sockets of a lost peer, however busy the others keep them.
constexpr int most_polls_before_burial = 4096;
/// A live peer confirms within a round trip and a millisecond.
constexpr std::chrono::seconds longest_leave_taking{1};

/// Only the station of the job has several lanes, so one of these serves.
struct Injector {
  std::size_t lane = 0;
  int collisions = 0;
};
constinit thread_local Injector this_injector;

std::size_t lane_limit() {
  if (config().comm_lanes != 0) {
    return config().comm_lanes;
  }
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  return std::clamp(CPU_COUNT(&cores), 1, most_automatic_lanes);
}

}  // namespace

std::shared_ptr<Station> Station::get(const Purpose& purpose) {
  static auto& mutex = *new std::mutex;
  static auto& stations = *new std::map<Purpose, std::weak_ptr<Station>>;
  const std::scoped_lock lock(mutex);
  std::weak_ptr<Station>& known = stations[purpose];
  std::shared_ptr<Station> station = known.lock();
  if (!station) {
    known = station = std::shared_ptr<Station>(new Station(purpose), [](Station* unused) {
      if (!Progress::is_inherited()) {  // A forked child leaves its parent's sockets alone.
        delete unused;
      }
    });
    Progress::add(station);
  }
  return station;
}

Station::Station(const Purpose& purpose)
    : is_for_connections_(purpose.is_for_connections),
      context_(purpose),
      home_(context_, 0),
      lanes_(is_for_connections_ ? 1 : lane_limit(), &home_) {
  ucp_am_handler_param_t handler{};
  handler.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB |
                       UCP_AM_HANDLER_PARAM_FIELD_ARG | UCP_AM_HANDLER_PARAM_FIELD_FLAGS;
  handler.id = message_kind;
  handler.flags = UCP_AM_FLAG_WHOLE_MSG;
  handler.cb = on_message;
  handler.arg = this;
  check(ucp_worker_set_am_recv_handler(home_.worker(), &handler), "set a handler");
  check(ucp_worker_get_efd(home_.worker(), &descriptor_), "prepare to sleep");
}

Station::~Station() {
  const Lane::Hold hold(home_);
  for (const auto& [peer, owner] : connected_) {
    home_.disconnect(*peer);
  }
  while (home_.progress()) {
  }
}

std::vector<std::byte> Station::address() {
  const Lane::Hold hold(home_);
  ucp_address_t* packed = nullptr;
  std::size_t size = 0;
  check(ucp_worker_get_address(home_.worker(), &packed, &size), "give its address");
  const auto* const start = reinterpret_cast<const std::byte*>(packed);
  std::vector<std::byte> bytes(start, start + size);
  ucp_worker_release_address(home_.worker(), packed);
  return bytes;
}

std::shared_ptr<Peer> Station::peer_at(Bytes address, const ProcessName& name) {
  const Lane::Hold hold(home_);
  std::shared_ptr<Peer>& peer =
      ranks_[std::string(reinterpret_cast<const char*>(address.data()), address.size())];
  if (!peer || peer->is_lost) {
    peer = std::make_shared<Peer>(*this, lanes_.size());
    peer->address.assign(address.begin(), address.end());
    vigil_.watch(peer, name);
  }
  return peer;
}

std::shared_ptr<Peer> Station::peer_through(const ucp_ep_params_t& parameters) {
  auto peer = std::make_shared<Peer>(*this, lanes_.size());
  connected_.emplace(peer.get(), peer);
  home_.connect(*peer, parameters);
  return peer;
}

void Station::add(Mailbox& mailbox) { mailboxes_[mailbox.key] = &mailbox; }

void Station::open(Mailbox& mailbox, Inbox& inbox) {
  const Lane::Hold hold(home_);
  mailbox.open(inbox);
  for (const auto& peer : mailbox.peers) {
    if (peer) {
      peer->mailboxes.push_back(&mailbox);
    }
  }
  catch_up_soon(mailbox);
}

void Station::catch_up_soon(Mailbox& mailbox) {
  behind_.push_back(&mailbox);
  has_news_ = true;
  Progress::stir();
}

void Station::remove(Mailbox& mailbox) {
  const Lane::Hold hold(home_);
  if (const auto found = mailboxes_.find(mailbox.key);
      found != mailboxes_.end() && found->second == &mailbox) {
    mailboxes_.erase(found);
  }
  for (const auto& peer : mailbox.peers) {
    if (peer) {
      std::erase(peer->mailboxes, &mailbox);
    }
  }
  std::erase(behind_, &mailbox);
  mailbox.drop_kept(home_.worker());
}

bool Station::send(Peer& peer, Envelope envelope, Bytes header, Segments body, Done& done) {
  return inject(peer, envelope, header, body, 0, done);
}

bool Station::try_send(Peer& peer, Envelope envelope, Bytes header, Bytes body) {
  Done never_called;
  return inject(peer, envelope, header, segments_of(body), UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL,
                never_called);
}

bool Station::inject(Peer& peer, Envelope envelope, Bytes header, Segments body,
                     std::uint32_t options, Done& done) {
  // A rendezvous stays on the home lane, whose endpoint is one that the receiver can close.
  const bool is_eager = size_of(body) <= eager_limit;
  const bool may_move = is_eager && lanes_.size() > 1 && !Progress::is_polling();
  Lane& lane = may_move ? *lanes_[this_injector.lane] : home_;
  const Lane::Hold hold(lane, may_move ? Lane::Role::injector : Lane::Role::other);
  if (may_move && hold.has_met_injector()) [[unlikely]] {
    note_collision();
  }
  return lane.start(peer, done, [&](ucp_ep_h way, Flight& flight, ucp_request_param_t& parameters) {
    std::memcpy(flight.header.data(), &envelope, sizeof envelope);
    std::ranges::copy(header, flight.header.begin() + sizeof envelope);
    parameters.op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS | options;
    parameters.flags = (is_eager ? UCP_AM_SEND_FLAG_EAGER : 0) |
                       (is_for_connections_ ? UCP_AM_SEND_FLAG_REPLY : 0);
    const auto [buffer, count] = flight.describe(body, parameters);
    return ucp_am_send_nbx(way, message_kind, flight.header.data(), sizeof envelope + header.size(),
                           buffer, count, &parameters);
  });
}

/// Deals the threads that keep colliding round the lanes, for their next message.
void Station::note_collision() {
  if (++this_injector.collisions < collisions_before_moving) {
    return;
  }
  const std::scoped_lock lock(growth_mutex_);
  const std::size_t number = std::min(++moves_ % lanes_.size(), lane_count_.load());
  if (number == lane_count_) {
    try {
      further_lanes_.push_back(std::make_unique<Lane>(context_, number, descriptor_));
    } catch (const Error& error) {
      log(LogLevel::warning, "threads go on sharing a lane, since {}", error.what());
      this_injector.collisions = std::numeric_limits<int>::min();
      return;
    }
    lanes_[number] = further_lanes_.back().get();
    ++lane_count_;
  }
  this_injector = {.lane = number};
}

ucs_status_t Station::on_message(void* station, const void* header, std::size_t header_size,
                                 void* body, std::size_t body_size,
                                 const ucp_am_recv_param_t* details) noexcept {
  Station& self = *static_cast<Station*>(station);
  Envelope envelope;
  if (header_size < sizeof envelope || header_size > sizeof envelope + most_header_bytes) {
    return UCS_OK;
  }
  std::memcpy(&envelope, header, sizeof envelope);
  std::uint64_t key = envelope.mailbox;
  if (self.is_for_connections_) {  // The endpoint tells whose it is, whatever a client may claim.
    if ((details->recv_attr & UCP_AM_RECV_ATTR_FIELD_REPLY_EP) == 0) {
      return UCS_OK;
    }
    key = reinterpret_cast<std::uintptr_t>(details->reply_ep);
  }
  if (key == echo_key) [[unlikely]] {
    self.vigil_.hear_echo(envelope.source);
    return UCS_OK;
  }
  const auto found = self.mailboxes_.find(key);
  if (found == self.mailboxes_.end() || !found->second->takes_from(envelope.source)) {
    return UCS_OK;
  }
  const Bytes rest =
      Bytes(static_cast<const std::byte*>(header), header_size).subspan(sizeof envelope);
  if ((details->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV) != 0) {
    found->second->deliver(envelope.source, rest, body, body_size);
    return UCS_INPROGRESS;
  }
  found->second->deliver(envelope.source, rest, {static_cast<const std::byte*>(body), body_size});
  return UCS_OK;
}

void Station::take_leave(std::span<const std::shared_ptr<Peer>> peers) {
  const auto unconfirmed = std::make_shared<std::atomic<std::size_t>>(0);
  for (Lane* const lane : lanes()) {
    const Lane::Hold hold(*lane);
    for (const auto& peer : peers) {
      if (!peer || !lane->is_connected(*peer)) {
        continue;
      }
      const auto confirm = [self = shared_from_this(), peer, unconfirmed](bool) {
        if (self->is_for_connections_) {
          self->lose(*peer, "the connection was closed");
        }
        --*unconfirmed;
        Progress::announce();
      };
      ++*unconfirmed;
      if (Done done = confirm; lane->flush(*peer, done)) {
        confirm(true);
      }
    }
  }
  if (!Progress::is_polling()) {
    Progress::wait_until([&] { return *unconfirmed == 0; }, Clock::now() + longest_leave_taking);
  }
}

void Station::lose(Peer& peer, std::string reason, Done done) {
  {
    const std::scoped_lock lock(news_mutex_);
    if (!peer.is_lost) {
      peer.reason = std::move(reason);
      peer.is_lost = true;
      newly_lost_.push_back(peer.shared_from_this());
    }
    if (done) {
      failed_.push_back(std::move(done));
    }
  }
  has_news_ = true;
  Progress::stir();
}

void Station::bury(Peer& peer) {
  {
    const Lane::Hold hold(home_);
    for (int polls = 0; polls < most_polls_before_burial && home_.progress(); ++polls) {
    }
    if (is_for_connections_) {
      mailboxes_.erase(reinterpret_cast<std::uintptr_t>(peer.endpoints.front()));
      connected_.erase(&peer);
    }
    peer.is_buried = true;
    behind_.insert(behind_.end(), peer.mailboxes.begin(), peer.mailboxes.end());
  }
  for (Lane* const lane : lanes()) {
    const Lane::Hold hold(*lane);
    lane->disconnect(peer);
  }
}

void Station::attend_to_news() {
  has_news_ = false;
  std::unique_lock lock(news_mutex_);
  const auto lost = std::exchange(newly_lost_, {});
  auto failed = std::exchange(failed_, {});
  lock.unlock();

  for (const auto& peer : lost) {
    bury(*peer);
  }
  {
    const Lane::Hold hold(home_);
    for (Mailbox* const mailbox : std::exchange(behind_, {})) {
      mailbox->catch_up();
    }
  }
  for (Done& done : failed) {
    Progress::later([done = std::move(done)] { done(false); });
  }
}

bool Station::poll() {
  const bool includes_idle = ++polls_ % polls_between_idle_lanes == 0;
  bool has_moved = false;
  has_passed_home_by_ = home_.is_wanted();
  for (Lane* const lane : lanes()) {
    if (includes_idle ||
        (lane == &home_ ? !has_passed_home_by_ : lane->is_active() && !lane->is_wanted())) {
      const Lane::Hold hold(*lane);
      has_moved |= lane->progress();
    }
  }
  if (includes_idle) {
    const Lane::Hold hold(home_);
    vigil_.look(!has_moved);
  }
  if (has_news_.load(std::memory_order_relaxed)) [[unlikely]] {
    attend_to_news();
    has_moved = true;
  }
  was_kept_awake_ &= !has_moved;
  has_rested_in_vain_ &= !has_moved;
  return has_moved;
}

// UCX will not sleep while a send waits for room in shared memory, as it would for ever if the peer
// were stopped. And while such a peer leaves a handshake over TCP unanswered, the descriptor stays
// readable. So a second refusal of either kind, with nothing done in between, means naps.
Source::Rest Station::prepare_to_rest() {
  constexpr Rest no_rest{.limit = Clock::duration::zero()};
  bool is_armed = true;
  for (Lane* const lane : lanes()) {
    const Lane::Hold hold(*lane);
    if (lane == &home_ ? has_passed_home_by_ : lane->progress()) {
      return no_rest;
    }
    is_armed &= ucp_worker_arm(lane->worker()) == UCS_OK;
  }
  if (std::exchange(has_rested_in_vain_, true) && is_armed) {
    pollfd events{.fd = descriptor_, .events = POLLIN};
    is_armed = ::poll(&events, 1, 0) == 0;
  }
  const bool is_stuck = std::exchange(was_kept_awake_, !is_armed) && !is_armed;
  const Lane::Hold hold(home_);
  vigil_.look(/*is_quiet=*/true);
  if (has_news_ || !(is_armed || is_stuck)) {
    return no_rest;
  }
  return {.descriptor = is_armed ? descriptor_ : -1,
          .limit = vigil_.is_idle() ? Clock::duration::max() : Vigil::interval,
          .is_light = is_stuck};
}

}  // namespace weft::comm::ucx
