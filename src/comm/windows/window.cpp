#include "comm/windows/window.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/log.hpp"
#include "comm/channel.hpp"
#include "comm/error.hpp"
#include "comm/shm/mapped_target.hpp"

namespace weft::comm {
namespace {

using Purpose = Collectives::Purpose;

[[noreturn]] void refuse_without_part_of(int peer) {
  blame(Fault::mismatch, peer, "rank {} could not make its part of the window", peer);
}

}  // namespace

WindowState::WindowState(std::shared_ptr<Channel> channel,
                         const std::function<Contribution()>& contribute, std::uint32_t notices,
                         Circle circle)
    : channel_(std::move(channel)),
      number_(channel_->window_post().take_number()),
      circle_(std::move(circle)),
      parts_(circle_ ? circle_->size() : channel_->size()) {
  Listing own;
  try {
    if (notices > most_notices) {
      refuse(Fault::invalid_argument, "a window can have {} notices, not {}", most_notices,
             notices);
    }
    own_ = std::make_shared<WindowMemory>(contribute(), channel_->size(), notices);
    own = list_own_part();
  } catch (...) {
    // What ranks give differs, so the others may well be waiting.
    if (Collectives& collectives = channel_->collectives(); circle_) {
      collectives.find_rank(Purpose::opening_window, true);
    } else {
      collectives.gather(Purpose::opening_window, bytes_of(Listing{.has_failed = true}));
    }
    throw;
  }
  listing_.name([&] { return fmt::format("window {}, of {} bytes", number_, own.bytes); });
  channel_->window_post().enrol(number_, own_);
  try {
    circle_ ? exchange_listings_in_circle(own) : exchange_listings(own);
  } catch (...) {
    release();
    throw;
  }
}

WindowState::Listing WindowState::list_own_part() {
  const Segment& memory = own_->memory;
  // A key would let a stranger's network card write here unchecked. A notified put needs none.
  if (!channel_->is_connection() && !circle_ && memory.size > 0 &&
      channel_->courier().reaches({&memory, 1})) {
    exposure_ = channel_->courier().transport().expose(memory);
  }
  Listing own{
      .bytes = memory.size,
      .notices = notices().slots(),
      .is_on_device = memory.device != nullptr,
      .misalignment = static_cast<std::uint8_t>(reinterpret_cast<std::uintptr_t>(memory.start) % 8),
      .key_bytes = exposure_ ? exposure_->key().size() : 0};
  if (own_->pages != nullptr && !channel_->is_connection()) {
    own.is_shared = true;
    own.offset_in_pages = memory.start - own_->pages->data();
    own.pages = own_->pages->name();
    own.notice_pages = notices().pages().name();
  }
  return own;
}

void WindowState::exchange_listings(const Listing& own) {
  Collectives& collectives = channel_->collectives();
  const std::vector<std::byte> listings =
      collectives.gather(Purpose::opening_window, bytes_of(own));
  std::size_t longest_key = 0;
  for (int peer = 0; peer < channel_->size(); ++peer) {
    Listing& listing = parts_[peer].listing;
    std::memcpy(&listing, &listings[peer * sizeof listing], sizeof listing);
    if (listing.has_failed) {
      refuse_without_part_of(peer);
    }
    if (listing.notices != own.notices) {
      blame(Fault::mismatch, peer,
            "rank {} asks for a window with {} notices, and this rank for one with {}", peer,
            listing.notices, own.notices);
    }
    listing.key_bytes = channel_->is_connection() ? 0 : listing.key_bytes;
    longest_key = std::max(longest_key, listing.key_bytes);
  }
  parts_[channel_->rank()].listing = own;
  if (longest_key > 0) {
    const Bytes key = exposure_ ? exposure_->key() : Bytes();
    std::vector<std::byte> padded(key.begin(), key.end());
    padded.resize(longest_key);
    keys_ = collectives.gather(Purpose::opening_window, padded);
  }
}

void WindowState::exchange_listings_in_circle(const Listing& own) {
  Collectives& collectives = channel_->collectives();
  if (const int peer = collectives.find_rank(Purpose::opening_window, false); peer != any_source) {
    refuse_without_part_of(peer);
  }
  std::vector<Collectives::Letter> letters(circle_->size());
  std::ranges::transform(*circle_, letters.begin(),
                         [&](int peer) { return Collectives::Letter{peer, bytes_of(own)}; });
  collectives.swap(collectives.take_ticket(), letters, [&](std::size_t index, std::size_t) {
    return std::as_writable_bytes(std::span(&parts_[index].listing, 1));
  });
}

WindowTarget& WindowState::make_target(int peer) {
  const std::scoped_lock hold(mutex_);
  Part& part = parts_[index_of(peer)];
  if (WindowTarget* const known = part.target) {
    return *known;
  }
  Courier& courier = channel_->courier();
  courier.watch(peer);
  std::unique_ptr<WindowTarget> target = map(peer);
  if (!target && part.listing.key_bytes > 0 && !courier.is_lost(peer)) {
    const Bytes key =
        Bytes(keys_).subspan(peer * (keys_.size() / parts_.size()), part.listing.key_bytes);
    if (std::unique_ptr<RemoteMemory> remote = courier.transport().attach(peer, key)) {
      target = std::make_unique<NetworkTarget>(channel_->window_post(), peer, number_, courier,
                                               std::move(remote));
    }
  }
  if (!target) {
    target = std::make_unique<WindowTarget>(channel_->window_post(), peer, number_);
  }
  part.target = targets_.emplace_back(std::move(target)).get();
  return *part.target;
}

std::unique_ptr<WindowTarget> WindowState::map(int peer) const {
  const Listing& listing = listing_of(peer);
  const int rank = channel_->rank();
  shm::MappedTarget::Mapping mapping{.doorbell = channel_->neighbours().doorbell_of(peer)};
  if (mapping.doorbell == nullptr || (peer == rank ? listing.is_on_device : !listing.is_shared)) {
    return nullptr;
  }
  if (peer == rank) {
    mapping.memory = own_->memory.start;
    mapping.counts = notices().counts_in(notices().pages(), rank);
  } else {
    try {
      const auto open = [&](const core::SharedPages::Name& name) -> const core::SharedPages& {
        return *mapping.pages.emplace_back(std::make_unique<core::SharedPages>(name));
      };
      mapping.memory = open(listing.pages).data() + listing.offset_in_pages;
      mapping.counts = notices().counts_in(open(listing.notice_pages), rank);
    } catch (const weft::Error& error) {
      // If the peer is gone, a message will find that out.
      log(LogLevel::warning, "cannot map the window of rank {}: {}", peer, error.what());
      return nullptr;
    }
  }
  return std::make_unique<shm::MappedTarget>(channel_->window_post(), peer, number_,
                                             std::move(mapping));
}

bool WindowState::try_take(int source, Notice notice) const {
  const bool is_neighbour = own_->pages != nullptr && source != channel_->rank() &&
                            channel_->neighbours().doorbell_of(source) != nullptr;
  return notices().try_take(source, notice.slot, is_neighbour && !Progress::is_polling());
}

void WindowState::flush_all(Sequel sequel) {
  const Join join(std::move(sequel));
  for (std::size_t index = 0;; ++index) {
    std::unique_lock hold(mutex_);
    if (index == targets_.size()) {
      return;
    }
    WindowTarget& target = *targets_[index];
    hold.unlock();
    target.flush(join.branch());
  }
}

void WindowState::close(Closing manner) {
  if (users_.is_closed()) {
    return;
  }
  if (manner == Closing::abrupt) {
    fail_waits();  // They would hold up the commands behind them.
  }
  users_.close();
  // A failure has been reported to those operations that it concerns, and the window goes anyway.
  const auto flushed = std::make_shared<Operation>();
  flushed->listing().name_message(
      [&] { return fmt::format("the last flush of window {}", number_); });
  flush_all(flushed->ending());
  flushed->wait();
  channel_->window_post().withdraw(number_);
  Collectives& collectives = channel_->collectives();
  if (manner == Closing::orderly) {
    const auto met = std::make_shared<Operation>();
    collectives.start(met, collectives.take_ticket(), Purpose::closing_window);
    met->wait();
  } else {
    collectives.skip(collectives.take_ticket());
  }
  release();
}

void WindowState::fail_waits() const {
  notices().end(everyone, failure(Fault::invalid_state, any_source, "the window has been closed"));
}

void WindowState::release() {
  channel_->window_post().strike_off(number_);
  own_->visits.close();
  fail_waits();
  targets_.clear();
  exposure_.reset();
}

}  // namespace weft::comm
