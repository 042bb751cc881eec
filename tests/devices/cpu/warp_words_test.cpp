#include "devices/cpu/warp_words.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>

namespace weft::cpu {
namespace {

using Warp = std::array<std::uint32_t, 32>;

TEST(WarpWords, EveryTargetPermutesAndComparesAlike) {
  using enum image::CpuTarget;
  std::mt19937 random(1);
  for (const image::CpuTarget target : {sse2, avx2, avx512, neon}) {
    for (int trial = 0; trial < 20 && image::host_can_run(target); ++trial) {
      Warp values;
      Warp sources;
      Warp results;
      std::ranges::generate(values, [&] { return random() % 7; });
      std::ranges::generate(sources, std::ref(random));

      WarpWords::for_target(target).permute(values.data(), sources.data(), results.data());
      const Lanes threes = WarpWords::for_target(target).lanes_with(values.data(), 3);

      for (unsigned lane = 0; lane < values.size(); ++lane) {
        ASSERT_EQ(results[lane], values[sources[lane] % 32]);
        ASSERT_EQ((threes >> lane) % 2 == 1, values[lane] == 3);
      }
    }
  }
}

}  // namespace
}  // namespace weft::cpu
