#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "comm/suite/support.hpp"

namespace weft::test {
namespace {

template <class T>
T combine(Reduction reduction, T a, T b) {
  if constexpr (std::integral<T>) {
    switch (reduction) {
      case Reduction::bit_and:
        return a & b;
      case Reduction::bit_or:
        return a | b;
      case Reduction::bit_xor:
        return a ^ b;
      default:
        break;
    }
  }
  switch (reduction) {
    case Reduction::sum:
      return a + b;
    case Reduction::product:
      return a * b;
    case Reduction::min:
      return std::min(a, b);
    default:
      return std::max(a, b);
  }
}

/// Small whole numbers, so that floats come out exact in any order.
template <class T>
std::vector<T> contribution(int from, std::size_t count) {
  std::vector<T> values(count);
  for (std::size_t index = 0; index < count; ++index) {
    values[index] = static_cast<T>(static_cast<int>(((index * 7) + (from * 5)) % 13) - 4);
  }
  return values;
}

template <class T>
void check_reduction(Reduction reduction, std::size_t count, bool is_in_place) {
  SCOPED_TRACE(testing::Message() << "reduction " << static_cast<int>(reduction) << " of " << count
                                  << ' ' << typeid(T).name());
  constexpr std::size_t period = 13;
  std::vector<T> expected = contribution<T>(0, period);
  for (int from = 1; from < ranks(); ++from) {
    std::ranges::transform(expected, contribution<T>(from, period), expected.begin(),
                           [&](T a, T b) { return combine(reduction, a, b); });
  }
  std::vector<T> in = contribution<T>(rank(), count);
  std::vector<T> separate(is_in_place ? 0 : count);
  std::vector<T>& out = is_in_place ? in : separate;
  world().all_reduce(in, out, reduction).wait();
  for (std::size_t index = 0; index < count; ++index) {
    if (out[index] != expected[index % period]) {
      FAIL() << "element " << index << " is " << out[index];
    }
  }
  EXPECT_TRUE(is_in_place || in == contribution<T>(rank(), count));
}

template <class T>
void check_each_reduction() {
  const Reduction last = std::integral<T> ? Reduction::bit_xor : Reduction::max;
  for (int reduction = 0; reduction <= static_cast<int>(last); ++reduction) {
    check_reduction<T>(static_cast<Reduction>(reduction), 29, reduction % 2 == 0);
  }
}

TEST(AllReduce, AppliesEveryReductionToEveryType) {
  check_each_reduction<std::int32_t>();
  check_each_reduction<std::uint32_t>();
  check_each_reduction<std::int64_t>();
  check_each_reduction<std::uint64_t>();
  check_each_reduction<float>();
  check_each_reduction<double>();
}

TEST(AllReduce, TakesAnyCountInPlaceOrNot) {
  for (const std::size_t count : {0, 1, 4, 1024, 1025, 40'001}) {
    check_reduction<double>(Reduction::sum, count, false);
    check_reduction<std::int64_t>(Reduction::min, count, true);
  }
}

TEST(AllReduce, TakesScatteredBuffers) {
  const int first = 1;
  const std::array rest{2, 3};
  std::array<int, 2> front{};
  int back = 0;
  world().all_reduce({one(first), rest}, Data<int>{front, one(back)}, Reduction::sum).wait();
  EXPECT_THAT(front, testing::ElementsAre(ranks(), 2 * ranks()));
  EXPECT_EQ(back, 3 * ranks());
}

TEST(AllReduce, GivesTheSameBitsOnEveryRankRunAndTransport) {
  Communicator other = Communicator::world({.transports = "mpi"});
  std::mt19937 random(rank());
  for (const std::size_t count : {100, 30'000}) {
    // Their sum depends on its order, and their least on which operand comes first.
    std::vector<float> in(count);
    for (float& value : in) {
      value = std::ldexp(static_cast<float>(random()) - 2e9F, static_cast<int>(random() % 8));
    }
    in[0] = rank() % 2 == 0 ? 0.0F : -0.0F;
    in[1] = rank() == 1 ? std::numeric_limits<float>::quiet_NaN() : 1;
    for (const Reduction reduction : {Reduction::sum, Reduction::min}) {
      std::vector<float> first(count);
      std::vector<float> second(count);
      const auto is_the_same = [&] {
        return std::memcmp(std::as_bytes(std::span(first)).data(),
                           std::as_bytes(std::span(second)).data(), count * sizeof(float)) == 0;
      };
      world().all_reduce(in, first, reduction).wait();
      other.all_reduce(in, second, reduction).wait();
      EXPECT_TRUE(is_the_same());
      const Event send = world().send(first, right(), 0);
      world().receive(second, left(), 0).wait();
      send.wait();
      EXPECT_TRUE(is_the_same());
    }
  }
}

TEST(Collectives, MatchInTheOrderOfTheirCalls) {
  std::vector<std::vector<int>> values;
  std::vector<Event> events;
  for (int index = 0; index < 12; ++index) {
    values.emplace_back(index % 4 == 0 ? 20'000 : index, index);
    events.push_back(world().all_reduce(values.back(), values.back(), Reduction::sum));
    if (index % 3 == 0) {
      events.push_back(world().barrier());
    }
  }
  std::ranges::reverse(events);
  wait_all(events);
  for (int index = 0; index < 12; ++index) {
    EXPECT_TRUE(values[index] == std::vector(values[index].size(), index * ranks())) << index;
  }
}

TEST(Barriers, HoldEveryRankUntilTheLastHasCome) {
  for (int last = 0; last < ranks(); ++last) {
    if (rank() != last) {
      const Event barrier = world().barrier();
      world().send({}, last, 0);
      world().receive({}, last, 1).wait();
      EXPECT_FALSE(barrier.is_done());
      world().send({}, last, 2);
      barrier.wait();
      continue;
    }
    for (int peer = 1; peer < ranks(); ++peer) {
      world().send({}, world().receive({}, any_source, 0).wait().source, 1);
    }
    for (int peer = 1; peer < ranks(); ++peer) {
      world().receive({}, any_source, 2).wait();
    }
    meet();
  }
}

TEST(Collectives, FailOnAllRanksAndForGoodWhenOneDisagrees) {
  WEFT_NEEDS_RANKS(2);
  std::vector<int> ints(50'000);
  std::vector<float> floats(2);
  const auto first = [&](std::size_t count) { return std::span(ints).first(count); };
  const std::vector<std::function<Event(Communicator&)>> disagreements{
      [&](Communicator& comm) { return comm.barrier(); },
      [&](Communicator& comm) { return comm.all_reduce(first(3), first(3), Reduction::sum); },
      [&](Communicator& comm) { return comm.all_reduce(ints, ints, Reduction::sum); },
      [&](Communicator& comm) { return comm.all_reduce(first(2), first(2), Reduction::max); },
      [&](Communicator& comm) { return comm.all_reduce(floats, floats, Reduction::sum); }};
  for (int index = 0; const auto& disagree : disagreements) {
    SCOPED_TRACE(index);
    Communicator comm = Communicator::world();
    const Event event = rank() == index++ % ranks()
                            ? disagree(comm)
                            : comm.all_reduce(first(2), first(2), Reduction::sum);
    EXPECT_FAULT(event.wait(), mismatch, "rank");
    EXPECT_FAULT(comm.barrier().wait(), mismatch, "rank");
    comm.send({}, right(), 0);
    EXPECT_THAT(comm.receive({}, left(), 0).wait(), is_message(left(), 0, 0));
    meet();
  }
}

}  // namespace
}  // namespace weft::test
