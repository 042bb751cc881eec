// Loops in which each work-item walks along a row of its own, through pointers that may overlap.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/spmd/random/expressions.hpp"
#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

constexpr Word items = 83;
constexpr Word pitch = 400;
constexpr std::array trip_counts{0U, 1U, 7U, 8U, 15U, 16U, 17U, 32U, 37U, 48U};
/// Where a pointer may start within a row. Some are a trip apart, and some more than a whole loop.
constexpr std::array offsets{0U, 0U, 1U, 3U, 15U, 16U, 47U, 100U, 200U, 300U};

constexpr const char* pattern = R"(
kernel void k(global {0}* a, global {0}* b, global {0}* c, global const uint* sizes) {{
  {1} id = get_global_id(0), n = sizes[0], row = id * sizes[1];
  if (id % sizes[2] == 1) return;
  {0} sum = id;
  for ({1} j = 0; j < n; j++) {{
{2}  }}
  a[row] ^= sum;
}})";

template <class T>
struct Trip {
  std::array<T*, 3> rows;
  Word n;
  Word j;
  T sum;
};

template <class T>
Code<T&(const Trip<T>&)> place(Dice& dice) {
  struct Index {
    const char* text;
    Word (*at)(Word j, Word n);
  };
  static constexpr Index along{" + j", [](Word j, Word) { return j; }};
  static constexpr Index still{"", [](Word, Word) { return 0U; }};
  static constexpr std::array<Index, 10> indices{
      along,
      along,
      along,
      along,
      along,
      still,
      still,
      Index{" + j + 1", [](Word j, Word) { return j + 1; }},
      Index{" + 2 * j", [](Word j, Word) { return 2 * j; }},
      Index{" + n - j", [](Word j, Word n) { return n - j; }}};
  const Word pointer = dice.below(3);
  const Index index = dice.one_of(indices);
  return {fmt::format("{}[row{}]", "abc"[pointer], index.text),
          [=](const Trip<T>& trip) -> T& { return trip.rows[pointer][index.at(trip.j, trip.n)]; }};
}

template <class T>
Code<void(Trip<T>&)> step(Dice& dice) {
  const auto to = place<T>(dice);
  const auto from = place<T>(dice);
  switch (dice.below(6)) {
    case 0:
      return {to.text + " = sum + j;", [=](Trip<T>& trip) { to.run(trip) = trip.sum + trip.j; }};
    case 1:
      return {fmt::format("{} += {};", to.text, from.text),
              [=](Trip<T>& trip) { to.run(trip) += from.run(trip); }};
    case 2:
      return {fmt::format("if (sum & 2) {} ^= j;", to.text),
              [=](Trip<T>& trip) { to.run(trip) ^= (trip.sum & 2) != 0 ? trip.j : 0; }};
    default:
      return {fmt::format("sum = sum * 3u + {};", from.text),
              [=](Trip<T>& trip) { trip.sum = (trip.sum * 3U) + from.run(trip); }};
  }
}

template <class T>
void compare_with_model(const char* type) {
  const int seed = testing::UnitTest::GetInstance()->random_seed();
  Dice dice((seed * 16) + sizeof(T));
  std::vector<Code<void(Trip<T>&)>> steps(1 + dice.below(3));
  std::string body;
  for (auto& each : steps) body += (each = step<T>(dice)).text + "\n";

  image::Request request = request_for(
      fmt::format(pattern, type, dice.one_of(std::array{"int", "uint", "size_t"}), body), "-w");
  request.target = dice.one_of(runnable_targets());
  request.lanes =
      std::min(dice.one_of(std::array{2U, 4U, 8U, 16U, 32U}), vector_bytes(request.target) / 2);
  SCOPED_TRACE(fmt::format("seed {}, {} lanes on {}:{}", seed, request.lanes,
                           name_of(request.target), request.source->text));
  const BuiltProgram program(request);

  std::vector<T> actual(items * pitch);
  std::ranges::generate(actual, [&] { return dice.word(); });
  std::vector<T> expected = actual;
  for (int launch = 0; launch < 40; ++launch) {
    const std::array sizes{dice.one_of(trip_counts), pitch, dice.one_of(std::array{1U, 3U})};
    const std::array starts{dice.one_of(offsets), dice.one_of(offsets), dice.one_of(offsets)};
    for (Word id = 0; id < items; ++id) {
      if (id % sizes[2] == 1) continue;
      T* const row = &expected[id * pitch];
      Trip<T> trip{{row + starts[0], row + starts[1], row + starts[2]}, sizes[0], 0, T(id)};
      for (; trip.j < trip.n; ++trip.j) {
        for (const auto& each : steps) each.run(trip);
      }
      *trip.rows[0] ^= trip.sum;
    }
    program.run("k", {.shape = {items, 1, 1}},
                {&actual[starts[0]], &actual[starts[1]], &actual[starts[2]], sizes.data()});
    ASSERT_TRUE(actual == expected) << sizes[0] << " trips from " << testing::PrintToString(starts);
  }
}

TEST(RandomLoops, OverBytesGiveTheModelsResult) { compare_with_model<std::uint8_t>("uchar"); }
TEST(RandomLoops, OverShortsGiveTheModelsResult) { compare_with_model<std::uint16_t>("ushort"); }
TEST(RandomLoops, OverWordsGiveTheModelsResult) { compare_with_model<std::uint32_t>("uint"); }
TEST(RandomLoops, OverLongsGiveTheModelsResult) { compare_with_model<std::uint64_t>("ulong"); }

}  // namespace
}  // namespace weft::test
