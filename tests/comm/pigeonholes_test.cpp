#include "comm/shm/pigeonholes.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <vector>

#include "comm/error.hpp"
#include "comm/tuning.hpp"

namespace weft::comm::shm {
namespace {

using Memory = std::vector<std::byte>;
using Slip = Pigeonholes::Slip;

constexpr std::size_t holes = 64;
constexpr std::size_t one_hole = tuning::pigeonhole_bytes;

std::optional<Slip> leave_zeros(Pigeonholes& pigeonholes, std::size_t bytes) {
  return pigeonholes.leave(segments_of(Memory(bytes)));
}

TEST(Pigeonholes, TakeOnlyBodiesOfAMiddlingSize) {
  Pigeonholes pigeonholes;
  EXPECT_FALSE(leave_zeros(pigeonholes, eager_limit));
  EXPECT_TRUE(leave_zeros(pigeonholes, eager_limit + 1));
  EXPECT_TRUE(leave_zeros(pigeonholes, tuning::most_pigeonholed_bytes));
  EXPECT_FALSE(leave_zeros(pigeonholes, tuning::most_pigeonholed_bytes + 1));
}

TEST(Pigeonholes, AreFreeAgainWithTheLastShareAndHoldALongBodyOnlySideBySide) {
  Pigeonholes pigeonholes;
  std::vector<Scratch> held;
  while (const std::optional<Slip> slip = leave_zeros(pigeonholes, one_hole)) {
    held.push_back(pigeonholes.collect(*slip));
  }
  ASSERT_EQ(held.size(), holes);
  Scratch share = std::exchange(held[5], nullptr);
  held[4] = held[holes - 1] = nullptr;
  EXPECT_FALSE(leave_zeros(pigeonholes, one_hole + 1));
  share = nullptr;
  EXPECT_THAT(leave_zeros(pigeonholes, one_hole + 1),
              testing::Optional(testing::FieldsAre(4, one_hole + 1)));
}

TEST(Pigeonholes, KeepEachBodyWholeWhileOthersComeAndGo) {
  Pigeonholes own;
  Pigeonholes mapped(own.name());
  std::mt19937 random(1);
  Memory noise(2 * tuning::most_pigeonholed_bytes);
  std::ranges::generate(noise, [&] { return static_cast<std::byte>(random()); });
  std::vector<std::pair<Bytes, Slip>> waiting;
  int collected = 0;
  for (int step = 0; step < 300; ++step) {
    const std::size_t start = random() % tuning::most_pigeonholed_bytes;
    const Bytes body = Bytes(noise).subspan(start, 2 + (random() % tuning::most_pigeonholed_bytes));
    const std::size_t cut = step % 2 == 0 ? body.size() : body.size() / 2;
    SegmentList pieces = segments_of(body.first(cut));
    if (cut < body.size()) {
      pieces.push_back(segments_of(body.subspan(cut))[0]);
    }
    if (const std::optional<Slip> slip = mapped.leave(pieces)) {
      waiting.emplace_back(body, *slip);
    } else if (!waiting.empty()) {
      std::swap(waiting[random() % waiting.size()], waiting.back());
      const auto [sent, due] = waiting.back();
      waiting.pop_back();
      ASSERT_TRUE(std::ranges::equal(Bytes(own.collect(due).get(), due.bytes), sent));
      ++collected;
    }
  }
  EXPECT_GT(collected, 100);
}

TEST(Pigeonholes, RefuseASlipForWhatNobodyHasLeft) {
  Pigeonholes pigeonholes;
  ASSERT_TRUE(leave_zeros(pigeonholes, one_hole));
  for (const Slip slip : {Slip{1, one_hole}, Slip{0, one_hole + 1}, Slip{0, 0}, Slip{0, ~0U},
                          Slip{holes, one_hole}, Slip{~0U, one_hole}}) {
    EXPECT_THROW(std::ignore = pigeonholes.collect(slip), Error) << slip.first_hole;
  }
}

}  // namespace
}  // namespace weft::comm::shm
