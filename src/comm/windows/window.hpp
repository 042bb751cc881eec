#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "comm/founding.hpp"
#include "comm/windows/window_target.hpp"
#include "core/dump/listing.hpp"

namespace weft::comm {

class Channel;

/// What <weft/comm.hpp> calls a Window: this rank's memory, and the way to each other rank's.
class WindowState {
 public:
  static constexpr std::uint32_t most_notices = 1 << 16;

  /// For a window that takes only notified puts: the ranks that this one reaches and hears of, in
  /// order, each of which names it too.
  using Circle = std::optional<std::vector<int>>;

  /// What the others know of a rank's part.
  struct Listing {
    std::uint64_t bytes = 0;
    std::uint32_t notices = 0;
    bool is_on_device = false;
    bool is_shared = false;
    std::uint8_t misalignment = 0;  ///< Of its start, from a multiple of 8.
    bool has_failed = false;
    std::uint64_t key_bytes = 0;
    std::uint64_t offset_in_pages = 0;
    core::SharedPages::Name pages;
    core::SharedPages::Name notice_pages;

    [[nodiscard]] bool holds(std::size_t offset, std::size_t count) const {
      return offset <= bytes && count <= bytes - offset;
    }
  };

  /// Collective, as is an orderly `close`. If `contribute` throws on one rank, it fails on all.
  WindowState(std::shared_ptr<Channel> channel, const std::function<Contribution()>& contribute,
              std::uint32_t notices, Circle circle);
  void close(Closing manner);

  [[nodiscard]] Channel& channel() const { return *channel_; }
  /// The same on all ranks.
  [[nodiscard]] std::uint32_t number() const { return number_; }
  [[nodiscard]] const Segment& memory() const { return own_->memory; }
  [[nodiscard]] const auto& buffer_use() const { return own_->buffer_use; }
  [[nodiscard]] Notices& notices() const { return own_->notices; }
  [[nodiscard]] const Listing& listing_of(int peer) const { return parts_[index_of(peer)].listing; }
  /// Of the operations that `close` waits for.
  [[nodiscard]] Tally& users() { return users_; }

  /// Made at its first use, so that a rank maps and connects to only those that it talks to.
  WindowTarget& target(int peer) {
    WindowTarget* const known = parts_[index_of(peer)].target.load(std::memory_order_acquire);
    return known != nullptr ? *known : make_target(peer);
  }
  void flush_all(Sequel sequel);
  /// As Notices::try_take.
  bool try_take(int source, Notice notice) const;

 private:
  struct Part {
    Listing listing;
    std::atomic<WindowTarget*> target = nullptr;
  };

  [[nodiscard]] std::size_t index_of(int peer) const {
    return circle_ ? std::ranges::lower_bound(*circle_, peer) - circle_->begin() : peer;
  }

  Listing list_own_part();
  void exchange_listings(const Listing& own);
  void exchange_listings_in_circle(const Listing& own);
  WindowTarget& make_target(int peer);
  std::unique_ptr<WindowTarget> map(int peer) const;
  void fail_waits() const;
  void release();

  std::shared_ptr<Channel> channel_;
  std::uint32_t number_;
  std::shared_ptr<WindowMemory> own_;
  std::unique_ptr<Exposure> exposure_;
  Circle circle_;
  std::vector<Part> parts_;
  std::vector<std::byte> keys_;  ///< Equal room for each rank.
  Tally users_;

  std::mutex mutex_;
  std::vector<std::unique_ptr<WindowTarget>> targets_;
  dump::Listing listing_{dump::Kind::window};
};

}  // namespace weft::comm
