#include "core/recycler.hpp"

#include <gmock/gmock.h>
#include <malloc.h>

#include <thread>

#include "core/memory_tools.hpp"

namespace weft::core {
namespace {

using Block = RecycledVector<char>;

constexpr std::size_t mebibyte = std::size_t{1} << 20;

std::vector<Block> sixteen_mebibytes() { return {16 * mebibyte / 512, Block(512)}; }

TEST(Recycler, KeepsBlocksOfEverySizeApart) {
  for (int round = 0; round < 3; ++round) {
    std::vector<Block> blocks;
    for (std::size_t size = 1; size < 1100; ++size) {
      blocks.emplace_back(size, static_cast<char>(size + round));
    }
    for (const Block& block : blocks) {
      ASSERT_THAT(block, testing::Each(static_cast<char>(block.size() + round)));
    }
  }
}

TEST(Recycler, KeepsLittleAndOnlyOnALiveThreadThatAlsoTakes) {
  const std::size_t before = mallinfo2().uordblks;
  if (is_malloc_watched() || before == 0) {
    GTEST_SKIP() << "A sanitizer's malloc does not tell what is in use";
  }
  const auto in_use = [&] { return std::max(mallinfo2().uordblks, before) - before; };

  std::thread([&] {
    std::thread([&, blocks = sixteen_mebibytes()]() mutable {
      blocks = std::vector<Block>();
      EXPECT_LT(in_use(), mebibyte) << "on a thread that only frees";
    }).join();
    sixteen_mebibytes();
    EXPECT_GT(in_use(), mebibyte);
    EXPECT_LT(in_use(), 3 * mebibyte);
  }).join();

  EXPECT_LT(in_use(), mebibyte);
}

}  // namespace
}  // namespace weft::core
