#include "comm/messages/byte_streams.hpp"

#include <algorithm>

#include "comm/delivery/courier.hpp"
#include "comm/error.hpp"
#include "comm/tuning.hpp"

namespace weft::comm {

void ByteStreams::write(const OperationPtr& operation, int peer, Segments data) {
  constexpr std::size_t step = tuning::most_stream_piece_bytes;
  const std::size_t size = size_of(data);
  if (size <= step) {
    courier_.post(peer, {.kind = Kind::stream}, data, operation->ending());
    return;
  }
  const Join join(operation->ending());
  std::uint32_t sequence = courier_.reserve(peer, (size + step - 1) / step);
  for (std::size_t start = 0; start < size; start += step) {
    courier_.post_reserved(peer, {.kind = Kind::stream, .sequence = sequence++},
                           slice(data, start, step), join.branch());
  }
}

void ByteStreams::read(const OperationPtr& operation, int peer, Segments into, Extent extent) {
  std::unique_lock hold(mutex_);
  Inflow& inflow = inflows_[peer];
  inflow.reads.push_back({operation, SegmentList(into), extent, size_of(into)});
  if (inflow.pieces.empty() && !inflow.is_served && inflow.remnant.empty() && !into.empty() &&
      !inflow.gap && !endings_.of(peer)) {
    return;  // All it can do is wait.
  }
  serve_if_idle(peer, inflow, hold);
}

bool ByteStreams::withdraw(const Operation& operation) {
  std::unique_lock hold(mutex_);
  for (auto& [peer, inflow] : inflows_) {
    const auto found = std::ranges::find(inflow.reads, &operation,
                                         [](const Read& read) { return read.operation.get(); });
    if (found == inflow.reads.end()) {
      continue;
    }
    if (found->filled > 0 || (found == inflow.reads.begin() && inflow.is_served)) {
      return false;
    }
    inflow.reads.erase(found);
    serve_if_idle(peer, inflow, hold);
    return true;
  }
  return false;
}

void ByteStreams::on_piece(Body body) {
  if (body.size() > tuning::most_stream_piece_bytes) {
    refuse(Fault::invalid_argument, "a piece of its stream is too long");
  }
  const int peer = body.peer();
  std::unique_lock hold(mutex_);
  Inflow& inflow = inflows_[peer];
  if (body.size() == 0 || inflow.gap || (!keeps_pieces_ && inflow.reads.empty())) {
    return;
  }
  // If a read is waiting, this thread is about to serve it, and the piece needs no copy.
  const bool is_awaited = !inflow.is_served && !inflow.reads.empty();
  if (is_awaited && inflow.reads.front().is_ended_by(body)) {
    const Read read = std::move(inflow.reads.front());
    inflow.reads.pop_front();
    const bool next_needs_nothing = !inflow.reads.empty() && inflow.reads.front().room == 0;
    hold.unlock();
    scatter(body.data(), slice(read.into, read.filled, body.size()));
    read.operation->succeed({.source = peer, .bytes = read.filled + body.size()});
    if (next_needs_nothing) {
      hold.lock();
      serve_if_idle(peer, inflow, hold);
    }
    return;
  }
  inflow.pieces.push_back(is_awaited ? std::move(body) : std::move(body).kept());
  serve_if_idle(peer, inflow, hold);
}

void ByteStreams::end(int source, const std::exception_ptr& reason) {
  std::unique_lock hold(mutex_);
  endings_.add(source, reason);
  for (auto& [peer, inflow] : inflows_) {
    serve_if_idle(peer, inflow, hold);
    hold.lock();
  }
}

void ByteStreams::stop_keeping() {
  std::unique_lock hold(mutex_);
  keeps_pieces_ = false;
  for (auto& [peer, inflow] : inflows_) {
    serve_if_idle(peer, inflow, hold);
    hold.lock();
  }
}

void ByteStreams::serve_if_idle(int peer, Inflow& inflow, std::unique_lock<std::mutex>& hold) {
  const bool is_idle = !std::exchange(inflow.is_served, true);
  hold.unlock();
  if (is_idle) {
    serve(peer, inflow);
  }
}

Routine ByteStreams::serve(int peer, Inflow& inflow) {
  const Tally::Token token = courier_.busy();
  for (bool can_go_on = true; can_go_on;) {
    try {
      co_await Step([&](const Sequel& sequel) {
        if (!advance(peer, inflow, sequel)) {
          can_go_on = false;
          sequel(nullptr);
        }
      });
    } catch (...) {
      // The stream has a gap, so all that follows is worthless.
      std::list<Body> dropped;
      const std::scoped_lock hold(mutex_);
      dropped.swap(inflow.pieces);
      inflow.remnant = {};
      inflow.gap = std::current_exception();
    }
  }
}

bool ByteStreams::advance(int peer, Inflow& inflow, Sequel sequel) {
  std::unique_lock hold(mutex_);
  if (inflow.reads.empty()) {
    inflow.is_served = false;
    std::list<Body> dropped;
    if (!keeps_pieces_) {
      dropped.swap(inflow.pieces);
    }
    hold.unlock();
    return false;
  }
  Read& read = inflow.reads.front();
  const bool is_dry = inflow.remnant.empty() && inflow.pieces.empty();
  const bool is_content =
      read.room == 0 || (is_dry && read.extent == Extent::some && read.filled > 0);
  std::exception_ptr ending = inflow.gap              ? inflow.gap
                              : is_dry && !is_content ? endings_.of(peer)
                                                      : nullptr;
  if (is_content || ending) {
    const Read ended = std::move(read);
    inflow.reads.pop_front();
    hold.unlock();
    if (ending && as_error(ending).fault() == Fault::peer_left) {
      ending = nullptr;
    }
    ended.operation->end(ending, {.source = peer, .bytes = ended.filled});
    sequel(nullptr);
    return true;
  }
  if (is_dry) {
    inflow.is_served = false;
    return false;
  }

  const auto claim = [&](std::size_t bytes) {
    read.room -= bytes;
    return slice(read.into, std::exchange(read.filled, read.filled + bytes), bytes);
  };
  if (!inflow.remnant.empty()) {
    const std::size_t bytes = std::min(read.room, inflow.remnant.size());
    const SegmentList part = claim(bytes);
    const std::byte* const from = inflow.remnant.data();
    inflow.remnant = inflow.remnant.subspan(bytes);
    hold.unlock();
    stage_in(from, part, std::move(sequel));
    return true;
  }
  Body piece = std::move(inflow.pieces.front());
  inflow.pieces.pop_front();
  SegmentList target;
  if (piece.size() <= read.room) {
    target = claim(piece.size());
  } else {
    inflow.remnant_owner = make_scratch(piece.size());
    inflow.remnant = {inflow.remnant_owner.get(), piece.size()};
    target = segments_of(inflow.remnant);
  }
  hold.unlock();
  std::move(piece).land(target, std::move(sequel));
  return true;
}

}  // namespace weft::comm
