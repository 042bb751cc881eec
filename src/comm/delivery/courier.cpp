#include "comm/delivery/courier.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "comm/error.hpp"
#include "comm/tuning.hpp"

namespace weft::comm {
namespace {

using Slip = shm::Pigeonholes::Slip;

std::vector<std::byte> copy_of(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

/// What a transport knows as the header.
class Envelope {
 public:
  Envelope(const Header& header, Bytes postscript) : size_(sizeof header + postscript.size()) {
    std::memcpy(bytes_.data(), &header, sizeof header);
    std::ranges::copy(postscript, bytes_.begin() + sizeof header);
  }

  operator Bytes() const { return {bytes_.data(), size_}; }

 private:
  std::array<std::byte, most_header_bytes> bytes_;
  std::size_t size_;
};

}  // namespace

void Courier::shut() {
  later([this] {
    is_shut_ = true;
    for (Peer& peer : peers_) {
      peer.early.clear();
    }
  });
  drain();
  transport_.reset();
  drain();  // Of what came in between, and is being dropped.
}

void Courier::post(int peer, Header header, Segments body, Sequel sequel, Bytes postscript) {
  header.sequence = is_out_of_order(header.kind) ? 0 : reserve(peer, 1);
  post_reserved(peer, header, body, std::move(sequel), postscript);
}

bool Courier::try_post(int peer, Header header, const Segment& body, Bytes postscript) {
  Peer& state = peers_[peer];
  if (body.size > eager_limit || body.device != nullptr || !state.is_connected || state.is_lost ||
      InboxScope::is_active()) {
    return false;
  }
  header.sequence = reserve(peer, 1);
  try {
    if (transport_->try_send(peer, Envelope(header, postscript), {body.start, body.size})) {
      return true;
    }
  } catch (const std::exception& error) {
    abandon(peer, error.what());  // As in `track`.
    return false;
  }
  if (std::uint32_t next = header.sequence + 1; !state.next_to_send.compare_exchange_strong(
          next, header.sequence, std::memory_order_relaxed)) {
    post_reserved(peer, {.kind = Kind::nothing, .sequence = header.sequence}, {},
                  [](const std::exception_ptr&) {});
  }
  return false;
}

void Courier::post_reserved(int peer, Header header, Segments body, Sequel sequel,
                            Bytes postscript) {
  Peer& state = peers_[peer];
  if (state.is_lost) {
    sequel(state.loss);
    return;
  }
  if (!state.is_connected.load(std::memory_order_relaxed)) {
    state.is_connected = true;
  }
  const std::size_t size = size_of(body);
  if (size > tuning::most_uncut_bytes && header.kind != Kind::fragment) {
    header.cut = reaches(body) ? Header::Cut::large : Header::Cut::staged;
    header.size = size;
    if (fragments_.offer(peer, header.sequence, body, std::move(sequel))) {
      transmit(peer, header, postscript, {}, [](const std::exception_ptr&) {});
    }
  } else if (reaches(body)) {
    transmit(peer, header, postscript, body, std::move(sequel));
  } else {
    transmit_staged(peer, header, postscript, body, std::move(sequel));
  }
}

void Courier::transmit(int peer, Header header, Bytes postscript, Segments body, Sequel sequel) {
  if (InboxScope::is_active()) {
    outside_inbox(
        [this, peer, header, postscript = copy_of(postscript), body = SegmentList(body),
         sequel = std::move(sequel)] { transmit(peer, header, postscript, body, sequel); });
    return;
  }
  SegmentList stand_in;
  shm::Pigeonholes* const theirs = peers_[peer].pigeonholes;
  if (const std::optional<Slip> slip = theirs != nullptr ? theirs->leave(body) : std::nullopt) {
    const auto kept = std::make_shared<Slip>(*slip);
    header.cut = Header::Cut::pigeonholed;
    body = stand_in = segments_of(bytes_of(*kept));
    sequel = keeping(kept, std::move(sequel));
  }
  track(peer, std::move(sequel), [&](Done done) {
    return transport_->send(peer, Envelope(header, postscript), body, std::move(done));
  });
}

void Courier::transmit_staged(int peer, const Header& header, Bytes postscript, Segments body,
                              Sequel sequel) {
  const std::size_t size = size_of(body);
  const Scratch scratch = make_scratch(size);
  auto send = [this, peer, header, postscript = copy_of(postscript), scratch, size,
               sequel = std::move(sequel)](const std::exception_ptr& failure) {
    if (!failure) {
      transmit(peer, header, postscript, segments_of({scratch.get(), size}),
               keeping(scratch, sequel));
      return;
    }
    if (header.kind == Kind::fragment) {
      abandon(peer, as_error(failure).what());  // It has no other way to hear of the gap.
    }
    transmit(peer, {.kind = Kind::nothing, .sequence = header.sequence}, {}, {},
             [sequel, failure](const std::exception_ptr&) { sequel(failure); });
  };
  stage_out(body, scratch.get(), counted(std::move(send)));
}

void Courier::end(Flight* flight, bool has_succeeded) const {
  const std::unique_ptr<Flight> ended(flight);
  ended->sequel(has_succeeded ? nullptr : loss_of(ended->peer));
}

void Courier::abandon(int peer, std::string reason) {
  later([this, peer, reason = std::move(reason)] {
    if (!is_lost(peer) && !is_shut_) {
      transport_->abandon(peer, reason);
    }
  });
}

std::exception_ptr Courier::loss_of(int peer) const {
  return is_lost(peer)
             ? peers_[peer].loss
             : failure(Fault::peer_lost, peer, "rank {} is lost: a transfer failed", peer);
}

bool Courier::reaches(Segments memory) const {
  return is_on_host(memory) || (memory.size() == 1 && transport_->reaches(*memory[0].device));
}

void Courier::on_message(int peer, Bytes header, Bytes body) {
  receive(peer, header, body.size(), Body::Present{body.data()});
}

void Courier::on_parcel(int peer, Bytes header, std::unique_ptr<Parcel> body) {
  const std::size_t size = body->size();
  receive(peer, header, size, std::move(body));
}

void Courier::receive(int peer, Bytes envelope, std::size_t size, Body::Place place) {
  const InboxScope scope;
  Body carried(*this, peer, size, std::move(place));
  Peer& state = peers_[peer];
  const bool is_unwanted = is_shut_ || state.is_abandoned || state.is_lost;
  try {
    Header header;
    if (envelope.size() < sizeof header || envelope.size() > sizeof header + header_limit ||
        size > most_body_bytes || (size > 0 && size <= eager_limit && carried.data() == nullptr)) {
      refuse(Fault::invalid_argument, "its size is wrong");
    }
    std::memcpy(&header, envelope.data(), sizeof header);
    // Even a body that is unwanted has holes to free.
    Body body = header.cut == Header::Cut::pigeonholed ? collect(carried) : std::move(carried);
    if (is_unwanted) {
      return;
    }
    state.was_heard = true;
    if (!state.is_connected.load(std::memory_order_relaxed)) {
      state.is_connected = true;
    }
    recipient_.on_contact(peer);
    if (header.kind == Kind::ping) {
      tell(peer, {.kind = Kind::pong});
    } else if (header.kind == Kind::pong) {
      return;
    } else if (header.cut == Header::Cut::no || header.cut == Header::Cut::pigeonholed) {
      put_in_order(header, envelope.subspan(sizeof header), std::move(body));
    } else if (header.size > tuning::most_uncut_bytes && header.kind != Kind::fragment) {
      const Body::Cut cut{header.sequence, header.cut == Header::Cut::staged};
      put_in_order(header, envelope.subspan(sizeof header), Body(*this, peer, header.size, cut));
    } else {
      refuse(Fault::invalid_argument, "it should not have been cut");
    }
  } catch (const std::exception& error) {
    if (!is_unwanted) {
      state.is_abandoned = true;
      abandon(peer, fmt::format("a message from it could not be taken: {}", error.what()));
    }
  }
}

Body Courier::collect(const Body& slip) {
  Slip read;
  shm::Pigeonholes* const own = pigeonholes_;
  if (own == nullptr || slip.size() != sizeof read) {
    refuse(Fault::invalid_argument, "it cannot have left its body in shared memory");
  }
  std::memcpy(&read, slip.data(), sizeof read);
  const Scratch bytes = own->collect(read);
  return {*this, slip.peer(), read.bytes, Body::Present{bytes.get(), bytes}};
}

void Courier::put_in_order(const Header& header, Bytes postscript, Body body) {
  Peer& state = peers_[body.peer()];
  if (header.sequence != state.next_to_deliver) {
    state.early.emplace(header.sequence,
                        EarlyLetter{header, copy_of(postscript), std::move(body).kept()});
    return;
  }
  deliver(header, postscript, std::move(body));
  while (auto next = state.early.extract(++state.next_to_deliver)) {
    deliver(next.mapped().header, next.mapped().postscript, std::move(next.mapped().body));
  }
}

void Courier::deliver(const Header& header, Bytes postscript, Body body) {
  if (header.kind == Kind::pull) {
    fragments_.on_pull(body.peer(), header);
  } else if (header.kind == Kind::fragment) {
    fragments_.on_fragment(header, std::move(body));
  } else if (header.kind != Kind::nothing) {
    recipient_.on_letter(header, postscript, std::move(body));
  }
}

void Courier::on_loss(int peer, std::string_view reason) {
  const InboxScope scope;
  Peer& state = peers_[peer];
  if (state.is_lost) {
    return;
  }
  state.loss = failure(Fault::peer_lost, peer, "rank {} is lost: {}", peer, reason);
  state.is_lost = true;
  state.early.clear();
  fragments_.on_loss(peer, state.loss);
  if (!is_shut_) {
    recipient_.on_loss(peer, state.loss);
  }
}

}  // namespace weft::comm
