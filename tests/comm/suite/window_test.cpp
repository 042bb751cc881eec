#include <algorithm>
#include <atomic>
#include <numeric>

#include "comm/suite/support.hpp"
#include "support/eventually.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

enum class Memory : std::uint8_t { allocated, registered };

class Windows : public testing::TestWithParam<Memory> {
 protected:
  /// Of zeros.
  template <class T>
  Window<T> make(std::size_t count, std::uint32_t notices = Window<T>::default_notices) {
    if (GetParam() == Memory::allocated) {
      return Window<T>::allocate(world(), count, notices);
    }
    const auto memory = std::make_shared<std::vector<T>>(count);
    kept_.push_back(memory);
    return {world(), *memory, notices};
  }

  template <class T>
  void check_each_atomic();
  template <class T>
  void check_contention();

 private:
  std::vector<std::shared_ptr<void>> kept_;
};

INSTANTIATE_TEST_SUITE_P(, Windows, testing::Values(Memory::allocated, Memory::registered),
                         [](const auto& test) {
                           return test.param == Memory::allocated ? "allocated" : "registered";
                         });

TEST_P(Windows, MayDifferInSizeAndBeEmpty) {
  auto window = make<double>(3 * rank());
  EXPECT_EQ(window.local().size(), 3U * rank());
  EXPECT_EQ(std::ranges::count(window.local(), 0.0), 3 * rank());
  meet();
  for (int peer = 0; peer < ranks(); ++peer) {
    EXPECT_EQ(window.size_of(peer), 3U * peer);
  }
  const std::vector<double> sent(window.size_of(right()), 1.5);
  window.put(sent, right(), 0, Notice{}).wait();
  window.wait(left(), Notice{}).wait();
  EXPECT_EQ(std::ranges::count(window.local(), 1.5), 3 * rank());
}

TEST_P(Windows, TakePutsAndServeGetsOfAnySizeAndTouchNothingElse) {
  constexpr std::size_t offset = 3;
  auto window = make<unsigned char>((2 * mib) + 8);
  std::mt19937 random(rank());
  for (const std::size_t size : {std::size_t{1}, eager_limit, eager_limit + 1, (2 * mib) + 1}) {
    SCOPED_TRACE(size);
    const auto local = window.local().first(offset + size + 4);
    std::memcpy(local.data(), blank(local.size()).data(), local.size());
    meet();
    Bytes buffer = pattern(rank(), size);
    window.put(buffer, right(), offset).wait();
    std::memset(buffer.data(), 0, size);
    window.flush(right()).wait();
    meet();
    EXPECT_TRUE(is_blank(local.first(offset)));
    EXPECT_TRUE(is_pattern(local.subspan(offset, size), left()));
    EXPECT_TRUE(is_blank(local.last(4)));
    window.get(buffer, right(), offset).wait();
    EXPECT_TRUE(is_pattern(buffer, rank()));
    meet();
  }
}

TEST_P(Windows, TakeScatteredBuffers) {
  using Pieces = Data<unsigned char>;
  auto window = make<unsigned char>(large);
  std::mt19937 random(rank());
  for (const std::size_t size : {std::size_t{50}, large}) {
    Bytes sent = pattern(size, size);
    window.put(Data<const unsigned char>::scattered(cut(sent, 9, random)), right(), 0, Notice{})
        .wait();
    window.wait(left(), Notice{}).wait();
    EXPECT_TRUE(is_pattern(window.local().first(size), size));
    meet();
    Bytes got = blank(size);
    window.get(Pieces::scattered(cut(got, 6, random)), right(), 0).wait();
    EXPECT_TRUE(is_pattern(got, size));
    meet();
  }
}

TEST_P(Windows, HoldEveryPutAfterFlushAll) {
  constexpr int each = 50;
  auto window = make<int>(each * ranks());
  std::vector<int> all(each * ranks());
  std::iota(all.begin(), all.end(), 1);
  for (int index = each * rank(); index < each * (rank() + 1); ++index) {
    for (int peer = 0; peer < ranks(); ++peer) {
      window.put(one(all[index]), peer, index);
    }
  }
  window.flush_all().wait();
  meet();
  EXPECT_THAT(window.local(), testing::ElementsAreArray(all));
}

TEST_P(Windows, AllowEmptyTransfersUpToTheirVeryEnd) {
  auto window = make<int>(4);
  window.put({}, right(), 4).wait();
  window.get({}, right(), 4).wait();
  window.put({}, right(), 4, Notice{1}).wait();
  window.wait(left(), Notice{1}).wait();
  window.flush(left()).wait();
  EXPECT_THAT(window.local(), Each(0));
}

TEST_P(Windows, CountNoticesForEachSlotAndSourceUntilTheyAreTaken) {
  auto window = make<int>(0, 100);
  for (int peer = 0; peer < ranks(); ++peer) {
    for (int count = 0; count <= rank(); ++count) {
      window.put({}, peer, 0, Notice{99});
    }
  }
  window.flush_all().wait();
  meet();
  for (int source = 0; source < ranks(); ++source) {
    for (int count = 0; count <= source; ++count) {
      window.wait(source, Notice{99}).wait();
    }
    EXPECT_TRUE(window.wait(source, Notice{99}).cancel());
    EXPECT_TRUE(window.wait(source, Notice{0}).cancel());
  }
  meet();
}

TEST_P(Windows, GiveNoticesToTheEarliestWaitThatIsNotCancelled) {
  auto window = make<int>(0);
  const Event withdrawn = window.wait(left(), Notice{});
  const Event first = window.wait(left(), Notice{});
  const Event second = window.wait(left(), Notice{});
  EXPECT_TRUE(withdrawn.cancel());
  EXPECT_TRUE(withdrawn.wait().is_cancelled);
  meet();
  window.put({}, right(), 0, Notice{});
  EXPECT_FALSE(first.wait().is_cancelled);
  EXPECT_FALSE(second.is_done());
  meet();
  window.put({}, right(), 0, Notice{});
  second.wait();
}

TEST_P(Windows, DoNotLetASmallPutsNoticeOvertakeALargeOne) {
  const std::array<std::size_t, 6> sizes{mib, 8, large, 0, eager_limit + 1, 1};
  auto window = make<unsigned char>(std::reduce(sizes.begin(), sizes.end()));
  const Bytes sent = pattern(rank(), window.local().size());
  std::vector<Event> puts;
  for (std::size_t offset = 0; const std::size_t size : sizes) {
    puts.push_back(window.put({&sent[offset], size}, right(), offset, Notice{2}));
    offset += size;
  }
  for (std::size_t arrived = 0; const std::size_t size : sizes) {
    window.wait(left(), Notice{2}).wait();
    arrived += size;
    EXPECT_TRUE(is_pattern(window.local().first(arrived), left()));
  }
  wait_all(puts);
}

TEST_P(Windows, CarryAnExchangeInTwoHalvesForManyRounds) {
  auto window = make<int>(4);
  for (int round = 0; round < 100; ++round) {
    const int half = 2 * (round % 2);
    const int value = (10 * round) + rank();
    together({}, [&](On all) {
      window.put(one(value), right(), half, Notice{0}, all);
      window.put(one(value), left(), half + 1, Notice{1}, all);
      window.wait(left(), Notice{0}, all);
      window.wait(right(), Notice{1}, all);
    }).wait();
    ASSERT_EQ(window.local()[half], (10 * round) + left());
    ASSERT_EQ(window.local()[half + 1], (10 * round) + right());
  }
}

template <class T>
void Windows::check_each_atomic() {
  struct Step {
    Reduction reduction;
    T operand, result;
  };
  const T negative = static_cast<T>(-2);
  const bool is_signed = std::is_signed_v<T>;
  std::vector<Step> steps{{Reduction::replace, 5, 5},
                          {Reduction::sum, 2, 7},
                          {Reduction::product, 3, 21},
                          {Reduction::max, 9, 21},
                          {Reduction::min, negative, is_signed ? negative : 21},
                          {Reduction::min, 12, is_signed ? negative : 12},
                          {Reduction::max, 12, 12}};
  if (std::integral<T>) {
    steps.insert(
        steps.end(),
        {{Reduction::bit_or, 6, 14}, {Reduction::bit_and, 7, 6}, {Reduction::bit_xor, 10, 12}});
  }
  auto window = make<T>(3);
  T expected = 0;
  T previous = 0;
  for (const Step& step : steps) {
    window.atomic(step.reduction, step.operand, right(), 1, one(previous)).wait();
    EXPECT_EQ(previous, std::exchange(expected, step.result));
  }
  window.compare_exchange(11, 1, right(), 1, one(previous)).wait();
  EXPECT_EQ(previous, T{12});
  window.compare_exchange(12, 40, right(), 1, one(previous)).wait();
  EXPECT_EQ(previous, T{12});
  window.atomic(Reduction::sum, 2, right(), 1);
  window.flush(right()).wait();
  meet();
  EXPECT_THAT(window.local(), ElementsAre(0, 42, 0));
}

TEST_P(Windows, ApplyEveryAtomicToEveryType) {
  check_each_atomic<std::int32_t>();
  check_each_atomic<std::uint32_t>();
  check_each_atomic<std::int64_t>();
  check_each_atomic<std::uint64_t>();
  check_each_atomic<float>();
  check_each_atomic<double>();
}

TEST_P(Windows, CompareBitsInAnExchange) {
  auto window = make<double>(1);
  double previous = 1;
  window.compare_exchange(-0.0, 5, right(), 0, one(previous)).wait();
  window.get(one(previous), right(), 0).wait();
  EXPECT_EQ(previous, 0.0);
}

template <class T>
void Windows::check_contention() {
  enum Cell : std::uint8_t { tickets, doubled, least, most, swapped, compared, set, flipped, kept };
  constexpr int rounds = 4;
  const int players = 2 * ranks();
  auto window = make<T>(kept + 1);
  window.local()[doubled] = 1;
  window.local()[least] = 1000;
  window.local()[kept] = 0xffff;
  meet();

  std::vector<int> taken(players * rounds);
  std::array<T, 2> swapped_out{};
  in_threads(2, [&](int thread) {
    const int player = (2 * rank()) + thread;
    window.atomic(Reduction::product, 2, 0, doubled);
    window.atomic(Reduction::min, 10 + player, 0, least);
    window.atomic(Reduction::max, 10 + player, 0, most);
    if constexpr (std::integral<T>) {
      window.atomic(Reduction::bit_or, 1 << player, 0, set);
      window.atomic(Reduction::bit_xor, 3 << player, 0, flipped);
      window.atomic(Reduction::bit_and, ~(1 << player), 0, kept);
    }
    window.atomic(Reduction::replace, 1 << player, 0, swapped, one(swapped_out[thread])).wait();
    T seen = 0;
    for (int round = 0; round < rounds; ++round) {
      T ticket = 0;
      window.atomic(Reduction::sum, 1, 0, tickets, one(ticket)).wait();
      ++taken.at(static_cast<std::size_t>(ticket));
      for (T guess = -1; guess != seen;) {
        guess = seen;
        window.compare_exchange(guess, guess + 1, 0, compared, one(seen)).wait();
      }
    }
  });
  window.flush(0).wait();
  world().all_reduce(taken, taken, Reduction::sum).wait();
  world().all_reduce(swapped_out, swapped_out, Reduction::sum).wait();

  EXPECT_THAT(taken, Each(1));
  if (rank() == 0) {
    const std::span<T> cells = window.local();
    const int all = (1 << players) - 1;
    EXPECT_EQ(cells[doubled], T(1 << players));
    EXPECT_EQ(cells[least], T(10));
    EXPECT_EQ(cells[most], T(9 + players));
    EXPECT_EQ(cells[swapped] + swapped_out[0] + swapped_out[1], T(all));
    EXPECT_EQ(cells[compared], T(players * rounds));
    if (std::integral<T>) {
      EXPECT_THAT(cells.subspan(set), ElementsAre(all, all + 2, 0xffff & ~all));
    }
  }
}

TEST_P(Windows, LoseNoAtomicUnderContention) {
  check_contention<std::int64_t>();
  check_contention<float>();
}

TEST_P(Windows, ServeWhileTheirRankSleepsOutsideWeft) {
  WEFT_NEEDS_RANKS(2);
  if (lacks_background_progress() && !(setup().has_shm && GetParam() == Memory::allocated)) {
    GTEST_SKIP() << "after MPI_Init, MPI moves only inside the program's calls";
  }
  auto window = make<int>(large);
  if (rank() == 0) {
    const std::atomic_ref visitors(window.local()[0]);
    EXPECT_TRUE(eventually([&] { return visitors == ranks() - 1; }));
    return;
  }
  const std::vector<int> sent(large / ranks() - 1, rank());
  std::vector<int> got(sent.size());
  window.put(sent, 0, rank() * sent.size());
  window.flush(0).wait();
  window.get(got, 0, rank() * sent.size()).wait();
  EXPECT_TRUE(got == sent);
  window.atomic(Reduction::sum, 1, 0, 0);
  window.flush(0).wait();
}

TEST_P(Windows, KeepTheirMemoryAndNoticesApartWhenManyAreAlive) {
  constexpr int count = 24;
  std::vector<Window<int>> windows;
  windows.reserve(count);
  for (int index = 0; index < count; ++index) {
    windows.push_back(make<int>(1));
  }
  for (int index = 0; index < count; index += 2) {
    windows[index].put(one(index), right(), 0, Notice{}).wait();
  }
  for (int index = count - 2; index >= 0; index -= 2) {
    windows[index].wait(left(), Notice{}).wait();
    EXPECT_EQ(windows[index].local()[0], index);
    EXPECT_TRUE(windows[index + 1].wait(left(), Notice{}).cancel());
    EXPECT_EQ(windows[index + 1].local()[0], 0);
  }
  meet();
}

TEST(RegisteredMemory, HoldsEveryPutOnceItsWindowIsDestroyed) {
  Bytes memory = blank(large);
  const Bytes sent = pattern(rank(), large);
  Event unanswered;
  {
    Window<unsigned char> window(world(), memory);
    EXPECT_EQ(window.local().data(), memory.data());
    unanswered = window.wait(left(), Notice{});
    window.put(sent, right(), 0);
  }
  EXPECT_TRUE(is_pattern(memory, left()));
  EXPECT_THAT([&] { unanswered.wait(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("window")));
}

}  // namespace
}  // namespace weft::test
