#include "core/pool.hpp"

#include <gmock/gmock.h>

#include <random>

#include "core/commands.hpp"
#include "support/expect_error.hpp"

namespace weft::test {
namespace {

using core::Outcome;
using core::Pool;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

struct Ledger {
  std::size_t capacity = 4096 * mebibyte;
  std::set<const std::byte*> committed;  ///< The start of each granule.
  int slabs = 0;
};

/// Addresses with nothing behind them, as a pool never touches its memory.
class Bookkeeper final : public Pool::Source {
 public:
  explicit Bookkeeper(Ledger& ledger) : ledger_(ledger) {}

  core::Allocation reserve(std::size_t bytes) override {
    ++ledger_.slabs;
    return {reinterpret_cast<std::byte*>(std::exchange(next_, next_ + bytes)),
            [this](std::byte*) { --ledger_.slabs; }};
  }

  bool commit(std::span<std::byte> part) override {
    if ((ledger_.committed.size() * Pool::granule) + part.size() > ledger_.capacity) {
      return false;
    }
    for (std::size_t offset = 0; offset < part.size(); offset += Pool::granule) {
      EXPECT_TRUE(ledger_.committed.insert(part.data() + offset).second);
    }
    return true;
  }

  void decommit(std::span<std::byte> part) override {
    for (std::size_t offset = 0; offset < part.size(); offset += Pool::granule) {
      EXPECT_EQ(ledger_.committed.erase(part.data() + offset), 1);
    }
  }

 private:
  Ledger& ledger_;
  std::uintptr_t next_ = Pool::granule;
};

class Pools : public testing::Test {
 protected:
  /// Allocates, and frees at a position that `gate` keeps the queue from reaching.
  std::byte* free_behind_gate(std::size_t bytes) {
    std::byte* const address = pool.allocate(bytes, *queue).address;
    queue->enqueue(core::Marker{}, after(gate));
    EXPECT_TRUE(pool.free(address, queue->position()));
    return address;
  }

  std::uint64_t reserved() { return pool.statistics().reserved.now; }

  std::unique_ptr<core::Device> device = make_cpu_device({});
  std::shared_ptr<core::Queue> queue = make_queue(*device);
  std::shared_ptr<core::Queue> other = make_queue(*device);
  core::UserEvent gate;
  Ledger ledger;
  Pool pool{std::make_unique<Bookkeeper>(ledger)};
};

TEST_F(Pools, APendingFreeServesItsOwnQueueAndNoOther) {
  std::byte* const address = free_behind_gate(4 * mebibyte);

  EXPECT_EQ(pool.allocate(mebibyte, *other).address, address + (4 * mebibyte));
  EXPECT_EQ(pool.allocate(3 * mebibyte, *queue).address, address);
  EXPECT_EQ(reserved(), 5 * mebibyte);
}

TEST_F(Pools, APendingFreeJoinsItsIdleNeighboursForItsOwnQueue) {
  pool.free(pool.allocate(8 * mebibyte, *queue).address);
  std::byte* const address = free_behind_gate(mebibyte);

  EXPECT_EQ(pool.allocate(8 * mebibyte, *queue).address, address);
}

TEST_F(Pools, AQueueThatHasWaitedForAFreeMayReuseIt) {
  std::byte* const address = free_behind_gate(mebibyte);
  other->enqueue(core::Marker{}, after(*queue->last()));

  pool.set_policy({.follows_waits = false});
  EXPECT_NE(pool.allocate(mebibyte, *other).address, address);
  pool.set_policy({});
  EXPECT_EQ(pool.allocate(mebibyte, *other).address, address);
}

TEST_F(Pools, AWaitForAnEarlierCommandIsNotEnough) {
  other->enqueue(core::Marker{}, after(*queue->enqueue(core::Marker{})));
  std::byte* const address = free_behind_gate(mebibyte);

  EXPECT_NE(pool.allocate(mebibyte, *other).address, address);
}

TEST_F(Pools, AFinishedFreePassesToAnotherQueueOnlyIfThePoolIsOpportunistic) {
  pool.set_policy({.is_opportunistic = false});
  std::byte* const address = free_behind_gate(mebibyte);
  gate.settle(Outcome::succeeded);

  EXPECT_NE(pool.allocate(mebibyte, *other).address, address);
  pool.set_policy({});
  EXPECT_EQ(pool.allocate(mebibyte, *other).address, address);
}

TEST_F(Pools, WhenMemoryIsShortAQueueIsMadeToWaitForAFree) {
  ledger.capacity = mebibyte;
  std::byte* const address = free_behind_gate(mebibyte);

  pool.set_policy({.adds_waits = false});
  EXPECT_THAT([&] { pool.allocate(mebibyte, *other); },
              fails_with(Cause::out_of_memory, "no room"));
  pool.set_policy({});
  const Pool::Grant grant = pool.allocate(mebibyte, *other);

  EXPECT_EQ(grant.address, address);
  EXPECT_EQ(grant.after, queue->last());
}

TEST_F(Pools, SettlingReleasesWhatIsOverTheThresholdAndOutOfUse) {
  pool.set_policy({.release_threshold = 3 * mebibyte});
  free_behind_gate(8 * mebibyte);
  pool.settle();
  EXPECT_EQ(reserved(), 8 * mebibyte);

  gate.settle(Outcome::succeeded);
  pool.settle();
  EXPECT_EQ(reserved(), 3 * mebibyte);

  pool.trim_to(mebibyte + 1);
  EXPECT_EQ(reserved(), 2 * mebibyte);
  EXPECT_EQ(pool.statistics().reserved.peak, 8 * mebibyte);
}

TEST_F(Pools, OnlyTheStartOfALiveAllocationCanBeFreed) {
  std::byte* const address = pool.allocate(1000, *queue).address;
  EXPECT_EQ(pool.find(address + 999).data(), address);
  EXPECT_TRUE(pool.find(address + 1000).empty());

  EXPECT_FALSE(pool.free(address + 1));
  EXPECT_TRUE(pool.free(address));
  EXPECT_FALSE(pool.free(address));
}

TEST_F(Pools, RandomUseNeverSharesMemoryEarlyAndLosesNone) {
  struct Claim {
    std::byte* start;
    std::size_t size;
    core::Queue* queue;
    std::optional<core::Queue::Position> freed_at;
  };
  std::mt19937 random(1);
  std::vector<Claim> claims;
  std::vector<std::unique_ptr<core::UserEvent>> gates;
  for (int step = 0; step < 3000; ++step) {
    core::Queue& chosen = random() % 2 == 0 ? *queue : *other;
    const unsigned action = random() % 16;
    if (action < 6) {
      const std::size_t size = 1 + (random() % (std::size_t{1} << (8 + (random() % 16))));
      std::byte* const start = pool.allocate(size, chosen).address;
      std::erase_if(claims, [](const Claim& c) { return c.freed_at && c.freed_at->is_reached(); });
      for (const Claim& claim : claims) {
        const bool overlaps = claim.start < start + size && start < claim.start + claim.size;
        ASSERT_TRUE(!overlaps || (claim.freed_at && claim.queue == &chosen));
      }
      const auto last = reinterpret_cast<std::uintptr_t>(start + size - 1);
      ASSERT_TRUE(ledger.committed.contains(reinterpret_cast<std::byte*>(last & -Pool::granule)));
      claims.push_back({start, size, &chosen, std::nullopt});
    } else if (action < 13 && !claims.empty()) {
      if (Claim& claim = claims[random() % claims.size()]; !claim.freed_at) {
        claim.freed_at = claim.queue->position();
        ASSERT_TRUE(pool.free(claim.start, *claim.freed_at));
      }
    } else if (action == 13) {
      chosen.enqueue(core::Marker{}, after(*gates.emplace_back(new core::UserEvent)));
    } else if (action == 14) {
      gates.clear();
    } else {
      pool.trim_to(random() % (2 * reserved() + 1));
    }
    ASSERT_EQ(reserved(), ledger.committed.size() * Pool::granule);
  }
  gates.clear();
  for (const Claim& claim : claims) {
    ASSERT_TRUE(claim.freed_at || pool.free(claim.start));
  }
  pool.settle();
  EXPECT_EQ(pool.statistics().used.now, 0);
  EXPECT_EQ(reserved(), 0);
  EXPECT_EQ(ledger.slabs, 0);
}

}  // namespace
}  // namespace weft::test
