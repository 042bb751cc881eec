#include "gather_scatter/exchange/exchange.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/config.hpp"
#include "comm/tracing.hpp"
#include "gather_scatter/local/threads.hpp"
#include "gather_scatter/tuning.hpp"

namespace weft::gs {
namespace {

constexpr comm::Notice notice{0};

std::size_t bytes_for(std::uint64_t slots) { return slots * tuning::most_slot_bytes; }

void prefetch(const std::byte* slab, std::size_t bytes) {
  constexpr std::size_t line_bytes = 64;
  for (std::size_t at = 0; at < std::min(bytes, tuning::prefetched_slab_bytes); at += line_bytes) {
    __builtin_prefetch(slab + at);
  }
}

}  // namespace

Exchange::Exchange(const Parley& parley, Route route)
    : route_(std::move(route)),
      junction_(bytes_for(route_.slots_before + route_.own_slots)),
      half_bytes_(bytes_for(route_.slots_before + route_.slots)) {
  static_assert(sizeof(Heading) == Slab::heading_slots * least_slot_bytes);
  comm::Channel& channel = parley.channel();
  std::vector<int> circle;
  std::size_t far_peers = 0;
  for (const Route::Stage& stage : route_.stages) {
    std::vector<int> peers;
    std::vector<Landing> own;
    for (const Route::Link& link : stage.links) {
      peers.push_back(link.peer);
      own.push_back(landing_of(link));
      far_peers += channel.neighbours().doorbell_of(link.peer) == nullptr ? 1 : 0;
    }
    std::vector<std::span<const Landing>> letters(own.size());
    std::ranges::transform(own, letters.begin(), [](auto& each) { return std::span(&each, 1); });
    std::vector<Landing>& theirs = landings_.emplace_back();
    for (const List<Landing>& letter : parley.swap(peers, letters)) {
      theirs.push_back(letter[0]);
    }
    circle.insert(circle.end(), peers.begin(), peers.end());
  }
  injects_in_parallel_ = method() == comm::Method::direct && config().comm_lanes != 1 &&
                         is_worth_sharing(far_peers * tuning::time_of_put);
  std::ranges::sort(circle);
  window_ = channel.open_window([&] { return comm::Contribution::allocate(2 * half_bytes_); }, 1,
                                std::move(circle));
}

Exchange::Landing Exchange::landing_of(const Route::Link& link) const {
  return {junction_, half_bytes_, link.inbound - route_.own_slots};
}

std::byte* Exchange::slots(std::size_t slot_bytes) const {
  return window_->memory().start + Landing{junction_, half_bytes_, 0}.offset(number_, slot_bytes) -
         (route_.own_slots * slot_bytes);
}

std::byte* Exchange::address_of(Route::Slot slot) const {
  return slots(round_.slot_bytes) + (slot * static_cast<Route::Slot>(round_.slot_bytes));
}

void Exchange::move(std::span<const Route::Move> moves) const {
  for (const Route::Move& move : moves) {
    std::memcpy(address_of(move.to), address_of(move.from), move.slots * round_.slot_bytes);
  }
}

void Exchange::send(const Round& round) {
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  round_ = round;
  is_in_round_ = true;
  move(route_.first_moves);
  if (!route_.stages.empty()) {
    post(0);
  }
}

void Exchange::post(std::size_t stage) {
  const auto post_links = [this, stage](std::uint64_t first, std::uint64_t count) {
    const std::size_t size = round_.slot_bytes;
    const Heading heading{number_, rank(), round_.intent};
    const bool is_traced = trace::is_on();
    for (std::uint64_t index = first; index < first + count; ++index) {
      const Route::Link& link = route_.stages[stage].links[index];
      const std::size_t ids = link.ids.at(static_cast<std::size_t>(round_.intent.direction));
      const comm::Segment slab{address_of(link.outbound), (Slab::heading_slots + ids) * size};
      std::memcpy(slab.start, &heading, sizeof heading);
      const trace::Time start = is_traced ? trace::now() : 0;
      put(link.peer, slab, landings_[stage][index].offset(number_, size));
      if (is_traced) {
        comm::trace_slab_sent(*window_, link.peer, slab.size, start);
      }
    }
  };
  const std::size_t links = route_.stages[stage].links.size();
  if (injects_in_parallel_) {
    share_out({links, links * tuning::time_of_put, post_links}, round_.waiter,
              comm::keeping(window_->users().take(), stage_end_.branch()));
  } else {
    post_links(0, links);
  }
}

/// A peer that is lost fails the wait for its slab, and so does one that cannot be sent to.
void Exchange::put(int peer, const comm::Segment& slab, std::size_t offset) {
  comm::Courier& courier = window_->channel().courier();
  if (courier.is_lost(peer)) {
    return;
  }
  try {
    comm::WindowTarget& target = window_->target(peer);
    if (!target.try_put(slab, offset, notice)) {
      const comm::Join join(departures_.branch());
      target.put({&slab, 1}, offset, notice, comm::keeping(window_->users().take(), join.branch()));
    }
  } catch (const std::exception& error) {
    courier.abandon(peer, error.what());
  }
}

bool Exchange::try_take(const Route::Link& link) const {
  const bool has_come = window_->try_take(link.peer, notice);
  if (has_come && trace::is_on()) {
    comm::trace_slab_arrival(*window_, link.peer);
  }
  return has_come;
}

void Exchange::await(const Route::Link& link, const Landed& landed) {
  const std::uint32_t first = link.inbound + Slab::heading_slots;
  if (try_take(link)) {
    if (landed) {
      landed(first, link.room, stage_end_.branch());
    }
    return;
  }
  const auto wait = std::make_shared<comm::Operation>();
  wait->then([this, &landed, &link, first,
              branch = stage_end_.branch()](const std::exception_ptr& failure) {
    if (!failure && trace::is_on()) {
      comm::trace_slab_arrival(*window_, link.peer);
    }
    landed && !failure ? landed(first, link.room, branch) : branch(failure);
  });
  wait->listing().name_message(
      [&] { return fmt::format("the part of rank {} in a gather-scatter", link.peer); });
  window_->notices().wait(wait, link.peer, notice.slot);
}

Heading Exchange::heading_of(const Route::Link& link, std::size_t slot_bytes) const {
  Heading heading{};
  std::memcpy(&heading, window_->memory().start + landing_of(link).offset(number_, slot_bytes),
              sizeof heading);
  return heading;
}

bool Exchange::agrees(const Route::Link& link) const {
  return heading_of(link, round_.slot_bytes) == Heading{number_, link.peer, round_.intent};
}

void Exchange::check(const Route::Link& link) const {
  if (agrees(link)) {
    return;
  }
  for (auto size = least_slot_bytes; size <= tuning::most_slot_bytes; size += least_slot_bytes) {
    if (const Heading found = heading_of(link, size);
        found.round == number_ && found.source == link.peer) {
      std::rethrow_exception(disagreement(round_.intent, link.peer, &found.intent));
    }
  }
  std::rethrow_exception(disagreement(round_.intent, link.peer, nullptr));
}

bool Exchange::try_finish() {
  if (method() != comm::Method::direct || !stage_end_.is_idle() || !departures_.is_idle()) {
    return false;
  }
  const std::vector<Route::Link>& links = route_.stages.front().links;
  while (heard_links_ < links.size() && try_take(links[heard_links_])) {
    const Route::Link& link = links[heard_links_++];
    prefetch(address_of(link.inbound), (Slab::heading_slots + link.room) * round_.slot_bytes);
  }
  if (heard_links_ < links.size() ||
      !std::ranges::all_of(links, [this](const Route::Link& link) { return agrees(link); })) {
    return false;
  }
  end_round();
  return true;
}

void Exchange::end_round() {
  ++number_;
  heard_links_ = 0;
  is_in_round_ = false;
}

comm::Routine Exchange::finish(Landed landed, comm::Sequel sequel) {
  const bool is_direct = method() == comm::Method::direct;
  const Landed passing_through;
  std::size_t stage = 0;
  try {
    for (; stage < route_.stages.size(); ++stage) {
      const auto& [links, moves] = route_.stages[stage];
      if (stage > 0) {
        post(stage);
      }
      for (const Route::Link& link : std::span(links).subspan(heard_links_)) {
        await(link, is_direct ? landed : passing_through);
      }
      co_await comm::Step([this](comm::Sequel step) { stage_end_.then(std::move(step)); });
      std::ranges::for_each(links, [this](const Route::Link& link) { check(link); });
      move(moves);
    }
    // Only now, since a peer that has failed may never take its put.
    co_await comm::Step([this](comm::Sequel step) { departures_.then(std::move(step)); });
    if (landed && !is_direct && !route_.stages.empty()) {
      for (const Route::Move& move : route_.stages.back().moves) {
        landed(static_cast<std::uint32_t>(move.to), move.slots, stage_end_.branch());
      }
      co_await comm::Step([this](comm::Sequel step) { stage_end_.then(std::move(step)); });
    }
  } catch (...) {
    failure_ = std::current_exception();
    break_down(stage);
  }
  end_round();
  sequel(std::exception_ptr(failure_));
}

/// Each peer gets a heading in place of its next slab, which it is safe to send like any other.
void Exchange::break_down(std::size_t failed_stage) {
  const Intent intent = Intent::after(failure_, rank());
  last_words_ = {{{number_, rank(), intent}, {number_ + 1, rank(), intent}}};
  for (std::size_t stage = 0; stage < route_.stages.size(); ++stage) {
    Heading& heading = last_words_.at(stage <= failed_stage ? 1 : 0);
    // In the wrong place it might garble a slab for ranks that can still finish this round. None
    // can finish the next, so there the size of a slot need not be known.
    const std::size_t slot_bytes = stage <= failed_stage ? least_slot_bytes : round_.slot_bytes;
    for (std::size_t index = 0; const Route::Link& link : route_.stages[stage].links) {
      put(link.peer, {reinterpret_cast<std::byte*>(&heading), sizeof heading},
          landings_[stage][index++].offset(heading.round, slot_bytes));
    }
  }
}

}  // namespace weft::gs
