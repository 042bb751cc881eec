#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <span>

#include "core/allocation.hpp"
#include "core/queue.hpp"

namespace weft::core {

/// An amount that goes up and down, and the most that it has been.
struct Gauge {
  std::uint64_t now = 0;
  std::uint64_t peak = 0;

  void raise(std::uint64_t amount) { peak = std::max(peak, now += amount); }
  void lower(std::uint64_t amount) { now -= amount; }
};

/// Memory that is allocated and freed in the order of queues, and kept for reuse.
///
/// Neither is a command. A freed block remembers the position in its queue at which it falls out of
/// use, and goes at once to anyone who is sure to come after that. Thread-safe.
class Pool {
 public:
  static constexpr std::size_t alignment = 512;
  /// Memory is taken and given back in multiples of this.
  static constexpr std::size_t granule = std::size_t{1} << 20;

  /// Gives address space, and separately the memory behind parts of it.
  class Source {
   public:
    virtual ~Source() = default;
    /// At a multiple of `granule`.
    virtual Allocation reserve(std::size_t bytes) = 0;
    /// False if there is not enough memory.
    virtual bool commit(std::span<std::byte> part) = 0;
    virtual void decommit(std::span<std::byte> part) = 0;
  };

  struct Policy {
    /// What may stay reserved after `settle`, if it is not in use.
    std::uint64_t release_threshold = 0;
    /// The three ways in which a block can pass to another queue before `settle`: that queue has
    /// waited for the free; the free happens to be done; or memory is short, and it is made to
    /// wait.
    bool follows_waits = true;
    bool is_opportunistic = true;
    bool adds_waits = true;
  };

  struct Statistics {
    Gauge reserved;
    Gauge used;
  };

  struct Grant {
    std::byte* address = nullptr;
    std::shared_ptr<Task> after;  ///< If there is one, the queue must wait for it.
  };

  explicit Pool(std::unique_ptr<Source> source,
                std::uint64_t most_bytes = std::numeric_limits<std::uint64_t>::max());
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  /// No command may still use its memory.
  ~Pool();

  /// For the commands that `queue` gets from now on. `bytes` is not 0.
  Grant allocate(std::size_t bytes, Queue& queue);
  /// The default position means at once. False if no allocation starts at `address`.
  bool free(const void* address, Queue::Position when = {});

  /// The allocation that contains `address`. Empty if there is none.
  std::span<std::byte> find(const void* address);

  /// For when the application has waited for something. Takes note of the frees that are done, and
  /// gives back what is over the threshold.
  void settle();
  /// Gives back what it can, but keeps `bytes` if it has them.
  void trim_to(std::uint64_t bytes);

  Policy policy();
  void set_policy(const Policy& policy);
  Statistics statistics();
  /// Brings one peak down to the present amount.
  void reset_peak(Gauge Statistics::* gauge);

 private:
  enum class State : std::uint8_t { used, free, vacant /* No memory is behind it. */ };

  struct Block {
    std::size_t size = 0;
    std::byte* slab = nullptr;
    State state = State::vacant;
    std::size_t requested = 0;  ///< Of a used block.
    Queue::Position freed_at;   ///< Of a free one. It has no queue once anyone may have the block.
  };
  using Blocks = std::map<std::byte*, Block, std::less<>>;
  using Entry = Blocks::iterator;
  using BySize = std::set<std::pair<std::size_t, std::byte*>>;

  // These find a block of at least `size`, and take it out of its list.
  Entry find_room(std::size_t size, Queue& queue, std::shared_ptr<Task>& after);
  std::optional<Entry> take_best(std::uint64_t queue_id, std::size_t size);
  std::optional<Entry> take_run(std::uint64_t queue_id, std::size_t size);
  std::optional<Entry> take_from_other_queue(std::size_t size, Queue* follower);
  std::optional<Entry> grow(std::size_t size);

  /// Leaves `entry` with `size` bytes, and returns the rest as a block that is in no list.
  Entry split(Entry entry, std::size_t size);
  void absorb_next(Entry entry);
  /// Joins the block to neighbours that are like it, and lists the result.
  Entry list(Entry entry);
  void unlist(Entry entry);
  void list_recent();
  void note_finished_frees();
  void release_down_to(std::uint64_t bytes);
  void vacate(Entry entry);

  std::unique_ptr<Source> source_;
  std::uint64_t most_bytes_;
  std::mutex mutex_;
  Policy policy_;
  Statistics statistics_;
  std::map<std::byte*, Allocation> slabs_;
  Blocks blocks_;                         ///< They cover the slabs.
  std::map<std::uint64_t, BySize> free_;  ///< By the id of the queue that freed them.
  BySize vacant_;
  /// The block that was freed last is in no list yet, as the next allocation is often just like it.
  std::optional<Entry> recent_;
};

}  // namespace weft::core
