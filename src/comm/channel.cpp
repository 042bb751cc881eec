#include "comm/channel.hpp"

#include "base/launcher.hpp"
#include "comm/error.hpp"
#include "comm/tracing.hpp"
#include "comm/tuning.hpp"

namespace weft::comm {
namespace {

std::atomic<bool> job_has_lost_a_peer = false;
std::atomic<bool> is_process_failing = false;

}  // namespace

Transports transports_named(std::string_view list) {
  const std::optional<Transports> named = parse_transports(list);
  if (!named) {
    refuse(Fault::invalid_argument, "cannot use the transports '{}': expected {}", list,
           transport_choices);
  }
  return *named;
}

std::shared_ptr<Channel> open_channel(Charter charter) {
  Progress::require_may_wait();
  dump::start(find_job_place().rank);
  const auto channel = std::make_shared<Channel>(std::move(charter));
  try {
    channel->open();
  } catch (...) {
    channel->close();
    throw;
  }
  return channel;
}

void forsake_channels(bool is_forsaken) { is_process_failing = is_forsaken; }

bool are_channels_forsaken() { return is_process_failing; }

bool has_lost_a_peer() { return job_has_lost_a_peer; }

Channel::Channel(Charter charter)
    : charter_(std::move(charter)),
      courier_(size(), std::move(charter_.transport), *this),
      collectives_(courier_, rank()),
      peers_(size()) {
  listing_.name([this] {
    return is_connection() ? "a connection" : fmt::format("rank {} of {}", rank(), size());
  });
}

void Channel::open() {
  courier_.open();
  if (charter_.deadline != unlimited_time) {
    liveness_ = std::make_shared<Liveness>(courier_, rank(), charter_.deadline);
    Progress::add(liveness_);
  }
  // With a ring of connections, somebody notices any loss, and the news of it reaches everyone.
  if (size() > 1) {
    courier_.watch((rank() + 1) % size());
    courier_.watch((rank() + size() - 1) % size());
  }
  if (charter_.may_share_memory) {
    courier_.collect_from(shm::Pigeonholes::own());
    neighbours_ = shm::Neighbours(collectives_, rank());
    neighbours_.introduce_to(courier_);
  } else if (!is_connection()) {
    collectives_.run(Collectives::Purpose::meeting);  // No deadline runs for a rank not yet here.
  }
}

std::shared_ptr<WindowState> Channel::open_window(const std::function<Contribution()>& contribute,
                                                  std::uint32_t notices,
                                                  WindowState::Circle circle) {
  auto window =
      std::make_shared<WindowState>(shared_from_this(), contribute, notices, std::move(circle));
  const std::scoped_lock hold(mutex_);
  std::erase_if(windows_, [](const auto& entry) { return entry.expired(); });
  windows_.push_back(window);
  return window;
}

void Channel::watch(int source) {
  if (source != any_source) {
    courier_.watch(source);
  }
}

std::exception_ptr Channel::departure_of(int peer) const {
  return peers_[peer].has_left ? farewell_of(peer) : nullptr;
}

void Channel::on_letter(const Header& header, Bytes postscript, Body body) {
  switch (header.kind) {
    case Kind::tagged:
      return tagged_.on_message(static_cast<Tag>(header.label), std::move(body));
    case Kind::collective:
      return collectives_.on_message(header, std::move(body));
    case Kind::active:
      if (trace::is_on()) {
        trace_active_arrival(*this, body.peer(), header.label, body.size());
      }
      return handlers_.on_message(static_cast<std::uint32_t>(header.label), postscript,
                                  std::move(body));
    case Kind::stream:
      return streams_.on_piece(std::move(body));
    case Kind::put:
    case Kind::notified_put:
    case Kind::get:
    case Kind::atomic:
    case Kind::compare_exchange:
    case Kind::flush:
    case Kind::reply:
    case Kind::refusal:
    case Kind::withdrawal:
      return window_post_.on_letter(header, postscript, std::move(body));
    case Kind::breakdown:
      if (const std::exception_ptr news = collectives_.on_breakdown(header);
          news && as_error(news).fault() == Fault::peer_lost) {
        note_loss(news);
      }
      return;
    case Kind::farewell:
      return on_farewell(body.peer(), header.label == static_cast<unsigned>(Closing::abrupt)
                                          ? Closing::abrupt
                                          : Closing::orderly);
    case Kind::parting:
      return parting_.on_message(static_cast<Tag>(header.label), std::move(body));
    default:
      refuse(Fault::invalid_argument, "it is of no known kind");
  }
}

void Channel::on_contact(int peer) {
  if (is_leaving_) {
    bid_farewell(peer);
  }
}

void Channel::on_farewell(int peer, Closing manner) {
  if (peers_[peer].has_left.exchange(true)) {
    return;
  }
  const std::exception_ptr reason = farewell_of(peer);
  end_source(peer, reason);
  // In a job, such a receive may well be for a message that this rank has yet to send to itself.
  if (is_connection() || manner == Closing::abrupt) {
    tagged_.end(any_source, reason);
  }
}

void Channel::on_loss(int peer, const std::exception_ptr& failure) {
  if (!peers_[peer].has_left) {
    collectives_.break_down(0, failure);
    note_loss(failure);
    end_source(peer, failure);
  }
  window_post_.on_loss(peer, failure);
  parting_.end(peer, failure);
}

void Channel::end_source(int peer, const std::exception_ptr& reason) {
  tagged_.end(peer, reason);
  streams_.end(peer, reason);
  collectives_.on_end(peer, reason);
  window_post_.end_notices(peer, reason);
}

void Channel::note_loss(const std::exception_ptr& failure) {
  if (!is_connection()) {
    job_has_lost_a_peer = true;
  }
  tagged_.end(any_source, failure);
}

void Channel::close(Closing manner) {
  if (Progress::is_inherited() || are_channels_forsaken()) {
    return;
  }
  const dump::Waiting waiting("the other ranks to close a communicator");
  if (is_closing_.exchange(true)) {
    // The other thread may need this one to poll.
    Progress::wait_until([this] { return is_closed_.load(); });
    return;
  }
  manner_ = manner;
  // A command that waits would hold up those behind it, which have to start or be dropped first.
  if (manner == Closing::abrupt || is_connection()) {
    fail_what_waits();
  }
  close_windows();
  users_.close();
  take_leave();
  fail_what_waits();
  courier_.later([this] { liveness_.reset(); });
  courier_.shut();
  is_closed_ = true;
  Progress::announce();
}

void Channel::fail_what_waits() {
  const std::exception_ptr closed =
      failure(Fault::invalid_state, any_source, "the communicator has been closed");
  tagged_.end(everyone, closed);
  streams_.end(everyone, closed);
}

void Channel::take_leave() {
  // Dropping what nobody will receive lets the peers' sends end, as theirs does for this rank's.
  tagged_.stop_keeping();
  streams_.stop_keeping();
  collectives_.stop_keeping();
  handlers_.close();
  is_leaving_ = true;
  for (int peer = 0; peer < size(); ++peer) {
    // After an abrupt end, nobody is here to answer those who connect later.
    if (courier_.is_connected(peer) || manner_ == Closing::abrupt) {
      bid_farewell(peer);
    }
  }
  if (!is_connection()) {
    courier_.drain();
    part();
  } else if (!courier_.drain(Clock::now() + tuning::connection_linger)) {
    courier_.abandon(1 - rank(),
                     "the connection was closed before it had received all that was sent");
  }
}

void Channel::close_windows() {
  std::unique_lock hold(mutex_);
  std::vector<std::weak_ptr<WindowState>> windows = std::move(windows_);
  hold.unlock();
  for (; !windows.empty(); windows.pop_back()) {
    if (const std::shared_ptr<WindowState> window = windows.back().lock()) {
      window->close(manner_);
    }
  }
}

void Channel::bid_farewell(int peer) {
  if (peer != rank() && !peers_[peer].has_had_farewell.exchange(true)) {
    courier_.tell(peer, {.kind = Kind::farewell, .label = static_cast<std::uint64_t>(manner_)});
  }
}

/// A barrier that passes over ranks which are lost. Without it, a rank that had exited would seem
/// killed to one that only then connected to it. A rank that leaves abruptly only does its part.
void Channel::part() {
  for (int distance = 1; distance < size(); distance *= 2) {
    const int source = (rank() + size() - distance) % size();
    const int peer = (rank() + distance) % size();
    bid_farewell(source);
    bid_farewell(peer);
    courier_.tell(peer, {.kind = Kind::parting, .label = static_cast<std::uint64_t>(distance)});
    if (manner_ == Closing::orderly) {
      const auto heard = std::make_shared<Operation>();
      parting_.receive(heard, {source, distance}, {});
      heard->wait();
    }
  }
}

}  // namespace weft::comm
