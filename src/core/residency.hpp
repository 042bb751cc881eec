#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/allocation.hpp"
#include "core/place.hpp"

namespace weft::check {
class History;
}

namespace weft::core {

struct Block;
class Task;

/// Where a buffer has storage, and which places hold the current value of each part of it. Parts
/// matter because devices may write to different views of one buffer at the same time.
class Residency {
 public:
  /// `memory`, if given, is the application's.
  Residency(std::size_t size, std::byte* memory, Place place = host);
  Residency(const Residency&) = delete;
  Residency& operator=(const Residency&) = delete;
  ~Residency();

  /// Where another buffer says how much of this one matters.
  struct Count {
    std::shared_ptr<Residency> residency;
    std::size_t offset = 0;
  };

  /// These are as in Buffer.
  std::byte* address_in(Place place);
  std::byte* publish_on(Device& device);
  void anchor_in(Place place);
  void keep_on_host() { is_kept_on_host_ = true; }
  [[nodiscard]] bool is_kept_on_host() const { return is_kept_on_host_; }
  void count_contents_in(Count count);
  [[nodiscard]] bool has_count() const { return has_count_; }

  /// Starts what transfers `place` needs, and returns them with any already under way. The caller
  /// keeps this object alive until they finish.
  std::vector<std::shared_ptr<Task>> acquire(Place place, Range range, Access access);

 private:
  struct Departures;

  struct Storage {
    Place place;
    Allocation allocation;
    bool is_borrowed = false;
    std::shared_ptr<Block> published;
  };

  /// A place that has a segment's value, or will have once `arrival` succeeds.
  struct Holder {
    Place place;
    std::shared_ptr<Task> arrival;

    bool operator==(const Holder&) const = default;
  };
  using Holders = std::vector<Holder>;
  /// Each runs from its key to the next. The last starts at the buffer's end.
  using Segments = std::map<std::size_t, Holders>;

  [[nodiscard]] Place place_for(Place user) const { return is_kept_on_host_ ? host : user; }
  Allocation allocate(Place place) const;
  std::byte* allocate_once(Place place);
  Holder fetch(Place place, Range range, Holders& holders, Departures& departures);
  void trim(const std::shared_ptr<Task>& transfer, Range range, Device& mover,
            Departures& departures) const;
  /// Makes `reader` wait for a copy of `range` at `to`. That is no use, so nothing becomes current.
  void peek(Range range, void* to, Device& mover, const std::shared_ptr<Task>& reader,
            Departures& departures);
  Segments::iterator split_at(std::size_t offset);
  void merge(Segments::iterator first, Segments::iterator last);

  std::size_t size_;
  std::shared_ptr<check::History> history_;  ///< Only under `weft check`.
  std::atomic<std::byte*> host_address_ = nullptr;
  std::atomic<bool> in_several_places_ = false;  ///< Until then there is nothing to keep track of.
  std::atomic<bool> is_anchored_ = false;
  std::atomic<Place> anchor_ = host;
  std::atomic<bool> has_count_ = false;
  bool is_kept_on_host_ = false;
  std::mutex mutex_;
  Count count_;
  std::vector<Storage> storage_;
  Segments segments_;
};

}  // namespace weft::core
