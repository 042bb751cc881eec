#include "core/check/ledger.hpp"

#include <gmock/gmock.h>

#include <array>
#include <fstream>
#include <iterator>

#include "base/config.hpp"
#include "core/check/guarded_memory.hpp"
#include "core/check/transfers.hpp"

namespace weft::check {
namespace {

std::shared_ptr<Entry> find(const void* address) { return Ledger::instance().find(address); }

core::Allocation allocate_buffer(std::size_t bytes) {
  return allocate(std::make_shared<History>(Storage::buffer, bytes, CallSite("a test")));
}

std::size_t count_mappings() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator(maps), {}, '\n');
}

TEST(Ledger, AnAllocationHasItsExactSizeAndRowsOfMargin) {
  const core::Allocation first = allocate_buffer(401);
  const core::Allocation second = allocate_buffer(401);
  const std::shared_ptr<Entry> entry = find(first.get());

  EXPECT_EQ(entry->describe(), "a buffer of 401 bytes from a test");
  EXPECT_TRUE(entry->holds(first.get(), 401));
  EXPECT_FALSE(entry->holds(first.get() + 401));
  EXPECT_FALSE(entry->holds(first.get() - 1));
  EXPECT_EQ(find(first.get() + 1'000'000), entry);
  EXPECT_EQ(find(first.get() - 1'000'000), entry);
  EXPECT_EQ(find(&entry), nullptr);
}

TEST(Ledger, FreedMemoryIsRememberedForAWhileAndNoLonger) {
  core::Allocation freed = allocate_buffer(64);
  const std::byte* const address = freed.get();
  freed.reset();
  const std::weak_ptr<Entry> entry = find(address);
  for (int count = 0; count < 1000; ++count) {
    ASSERT_NE(allocate_buffer(64).get(), address);
  }
  EXPECT_TRUE(find(address)->is_freed);

  for (int count = 0; count < 2000; ++count) {
    allocate_buffer(64);
  }
  EXPECT_TRUE(entry.expired());
}

TEST(Ledger, ManySmallAllocationsDoNotUseUpTheMappings) {
  std::vector<core::Allocation> all(100'000);
  for (core::Allocation& each : all) {
    each = allocate_buffer(16);
  }
  EXPECT_EQ(find(all.back().get() + 200), find(all.back().get()));
  for (std::size_t index = 0; index < all.size(); index += 2) {
    all[index].reset();
  }

  EXPECT_LT(count_mappings(), 30'000);
}

TEST(Ledger, OfLoansThatOverlapTheLargestCounts) {
  const std::array<std::byte, 64> memory{};
  const std::array<int, 2> lenders{};
  lend(&lenders[0], memory, Storage::registered);
  lend(&lenders[1], std::span(memory).subspan(8, 8), Storage::registered);
  EXPECT_EQ(find(&memory[9])->memory.size(), 64);
  EXPECT_EQ(find(&memory[20])->memory.size(), 64);

  recall(&lenders[0]);
  EXPECT_EQ(find(&memory[9])->memory.size(), 8);
  EXPECT_EQ(find(&memory[20]), nullptr);
  recall(&lenders[1]);
}

TEST(Ledger, FillsAndCopiesPassOnWhatIsWrittenRowByRow) {
  if (!config().check.uninitialised) {
    GTEST_SKIP() << "it needs WEFT_CHECK=all";
  }
  const core::Allocation from = allocate_buffer(64);
  const core::Allocation to = allocate_buffer(64);
  const core::Region rows{.start = core::Region::at(from.get()).start, .row_pitch = 32};

  note_done(core::Fill{rows, {8, 2, 1}}, core::host);
  note_done(core::Copy{core::Region::at(from.get()), core::Region::at(to.get()), {64, 1, 1}},
            core::host);

  const WrittenBytes& written = *find(to.get())->written;
  EXPECT_EQ(written.first_unwritten(0, 64), 8);
  EXPECT_EQ(written.first_unwritten(32, 32), 40);
}

}  // namespace
}  // namespace weft::check
