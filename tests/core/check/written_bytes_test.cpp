#include "core/check/written_bytes.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

namespace weft::check {
namespace {

struct Tracked {
  explicit Tracked(std::size_t size) : bytes(size), written(bytes) {}

  [[nodiscard]] std::optional<std::size_t> gap(std::size_t from = 0) const {
    return written.first_unwritten(from, bytes.size() - from);
  }

  std::vector<std::byte> bytes;
  WrittenBytes written;
};

TEST(WrittenBytes, EachByteOfAWordIsOnItsOwn) {
  Tracked memory(7);
  memory.bytes[0] = std::byte{1};
  memory.written.mark(0, 1);
  EXPECT_EQ(memory.gap(), 1);

  memory.written.mark(1, 5);
  EXPECT_EQ(memory.gap(), 6);
  EXPECT_FALSE(memory.written.are_all());

  memory.written.mark(6, 1);
  EXPECT_TRUE(memory.written.are_all());
}

TEST(WrittenBytes, AWriteThatNobodyTellsOfCounts) {
  Tracked memory(16);
  std::memset(memory.bytes.data(), 0, 12);

  EXPECT_EQ(memory.gap(), 12);
}

TEST(WrittenBytes, OneWordOfPoisonAmongUntoldWritesIsChance) {
  Tracked memory(13);
  std::memset(memory.bytes.data(), 0, 4);
  std::memset(&memory.bytes[8], 0, 4);

  EXPECT_TRUE(memory.written.are_all());
}

TEST(WrittenBytes, AResetForgetsEveryWrite) {
  Tracked memory(20'000);
  std::ranges::fill(memory.bytes, std::byte{1});
  memory.written.mark(0, 20'000);

  memory.written.reset();

  EXPECT_EQ(memory.gap(), 0);
  EXPECT_EQ(memory.gap(19'999), 19'999);
}

TEST(WrittenBytes, MarksAndCopiesAgreeWithAListOfFlags) {
  constexpr std::size_t size = 12'289;
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    std::array<Tracked, 2> memory{Tracked(size), Tracked(size)};
    std::array<std::vector<bool>, 2> flags{std::vector<bool>(size), std::vector<bool>(size)};
    for (int step = 0; step < 12; ++step) {
      const std::size_t to = random() % 2;
      const std::size_t offset = random() % 3 == 0 ? 0 : random() % size;
      const std::size_t bytes = random() % (size - offset + 1);
      if (random() % 2 == 0) {
        memory[to].written.mark(offset, bytes);
        std::fill_n(flags[to].begin() + offset, bytes, true);
      } else {
        memory[to].written.inherit(offset, memory[1 - to].written, offset, bytes);
        std::copy_n(flags[1 - to].begin() + offset, bytes, flags[to].begin() + offset);
      }
      const auto gap_from = [&](std::size_t from) {
        const std::size_t gap =
            std::find(flags[to].begin() + from, flags[to].end(), false) - flags[to].begin();
        return gap != size ? std::optional(gap) : std::nullopt;
      };
      const std::size_t from = random() % size;
      ASSERT_EQ(memory[to].gap(from), gap_from(from));
      ASSERT_EQ(memory[to].written.are_all(), !gap_from(0));
    }
  }
}

}  // namespace
}  // namespace weft::check
