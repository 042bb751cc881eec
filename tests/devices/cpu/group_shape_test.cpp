#include "devices/cpu/group_shape.hpp"

#include <gmock/gmock.h>

#include <random>

#include "image/cpu_abi.hpp"

namespace weft::cpu {
namespace {

using testing::ElementsAre;

TEST(DefaultGroupShape, AlwaysDividesTheLaunchAndFitsTheLimit) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const image::NativeKernel kernel{.lanes = 1U << random() % 7,
                                     .frame_bytes_per_item = random() % 2 << random() % 24,
                                     .fuses_groups = random() % 2 == 0};
    const core::Extent items{1 + (random() % 10'000), 1 + (random() % 100), 1 + (random() % 4)};

    const auto [x, y, z] = default_group_shape(kernel, items, 1 + (random() % 64));

    ASSERT_EQ((items[0] % x) + (items[1] % y) + (items[2] % z), 0) << trial;
    ASSERT_LE(x * y * z, image::max_group_items) << trial;
  }
}

TEST(DefaultGroupShape, FillsWholeVectors) {
  EXPECT_THAT(default_group_shape({.lanes = 16}, {1 << 20, 1, 1}, 4), ElementsAre(256, 1, 1));
  EXPECT_THAT(default_group_shape({.lanes = 16}, {1'000'000, 1, 1}, 4), ElementsAre(160, 1, 1));
  EXPECT_THAT(default_group_shape({.lanes = 16}, {32, 4096, 1}, 4), ElementsAre(32, 8, 1));
}

TEST(DefaultGroupShape, LeavesAGroupForEveryThread) {
  EXPECT_THAT(default_group_shape({.lanes = 32}, {64, 1, 1}, 8), ElementsAre(8, 1, 1));
}

TEST(DefaultGroupShape, TakesAPrimeWidthAsOneRow) {
  EXPECT_THAT(default_group_shape({.lanes = 16}, {1021, 512, 1}, 4), ElementsAre(1021, 1, 1));
}

TEST(DefaultGroupShape, ShrinksForLargePrivateArrays) {
  EXPECT_THAT(default_group_shape({.lanes = 8, .frame_bytes_per_item = 1 << 20}, {4096, 1, 1}, 2),
              ElementsAre(8, 1, 1));
}

}  // namespace
}  // namespace weft::cpu
