#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAreArray;
using Words = std::vector<std::uint32_t>;

/// Two groups, each of two vectors of 16 and a remainder.
constexpr std::uint32_t group = 37;
constexpr std::uint32_t items = 2 * group;
constexpr Grid grid{.groups = {2, 1, 1}, .shape = {group, 1, 1}};

template <class Function>
Words for_each_item(Function value_of) {
  Words words(items);
  for (std::uint32_t id = 0; id < items; ++id) words[id] = value_of(id);
  return words;
}

/// The parameter is the forced width, or 0 for the cost model's.
class EveryWidth : public testing::TestWithParam<std::uint32_t> {
 protected:
  /// Runs `body` with `out`, `shared` and `id` in scope, and returns `out`.
  Words run(const std::string& body, const std::string& before = "", const Grid& where = grid) {
    image::Request request = request_for(
        before + "kernel void k(global uint* restrict out, global uint* restrict shared) {" +
        "uint id = get_global_id(0) - get_global_offset(0);" + body + "}");
    request.lanes = GetParam();
    Words out(items);
    BuiltProgram(request).run("k", where, {out.data(), shared_.data()});
    return out;
  }

  [[nodiscard]] std::uint32_t shared(std::size_t index) const { return shared_[index]; }

 private:
  Words shared_ = Words(2 * items);
};

TEST_P(EveryWidth, ARecursiveFunctionKnowsItsWorkItem) {
  const Words out = run("out[id] = walk(id % 3);", R"(
      uint walk(uint n) { return n > 0 ? walk(n - 1) + walk(n - 1) : get_local_id(0); })");

  EXPECT_THAT(out, ElementsAreArray(
                       for_each_item([](std::uint32_t id) { return (id % group) << (id % 3); })));
}

TEST_P(EveryWidth, AGridStrideLoopVisitsEachElementOnce) {
  const Words out = run(R"(
      uint sum = 0;
      for (int i = id; i < 141; i += get_global_size(0)) sum += shared[i] += i;
      out[id] = sum;)");

  EXPECT_THAT(out, ElementsAreArray(for_each_item(
                       [](std::uint32_t id) { return id + items < 141 ? (2 * id) + items : id; })));
  EXPECT_EQ(shared(140), 140);
  EXPECT_EQ(shared(141), 0);
}

TEST_P(EveryWidth, ThoseWhoLeaveAGridStrideLoopForABarrierDoNotHoldUpTheRest) {
  const Words out = run(R"(
      uint trips = 0;
      for (int i = id; i < 145; i += get_global_size(0) / 2) trips += 1 + shared[i];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[id] = trips;
      trips = 0;
      for (int i = id; i < 153; i += get_global_size(0)) trips += 1 + shared[i % 148];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[id] = out[id] * 10 + trips;)");

  EXPECT_THAT(out, ElementsAreArray(for_each_item([](std::uint32_t id) {
                return ((145 - id + group - 1) / group * 10) + (id < 5 ? 3 : 2);
              })));
}

TEST_P(EveryWidth, ScatteredShortVectorsKeepTheirComponentsAndTheirNeighbours) {
  for (const std::uint32_t count : {2, 3, 4, 8, 16}) {
    image::Request request = request_for(fmt::format(R"(
        kernel void k(global const uint{0}* in, global uint{0}* out) {{
          uint id = get_global_id(0);
          if (id % 5 == 0) return;
          uint{0} value = in[id * id % 74];
          value.s1 += id;
          out[id * 7 % 74] = value;
        }})",
                                                     count));
    request.lanes = GetParam();
    const std::uint32_t pitch = std::bit_ceil(count);
    Words in(items * pitch);
    std::iota(in.begin(), in.end(), 1);
    Words out(in.size());
    BuiltProgram(request).run("k", grid, {in.data(), out.data()});

    for (std::uint32_t id = 0; id < items; ++id) {
      for (std::uint32_t i = 0; i < count; ++i) {
        const std::uint32_t moved = in[(id * id % items * pitch) + i] + (i == 1 ? id : 0);
        ASSERT_EQ(out[(id * 7 % items * pitch) + i], id % 5 == 0 ? 0 : moved) << count << ' ' << id;
      }
    }
  }
}

TEST_P(EveryWidth, ATableOfIndicesMayCountUpOnlyInPlaces) {
  image::Request request = request_for(R"(
      kernel void k(global const int* table, global const uint* in, global uint* out, global int* n) {
        int id = get_global_id(0);
        if (id % *n != 3) out[table[id] + 2] = in[table[id]] + id;
      })");
  request.lanes = GetParam();
  const BuiltProgram program(request);
  Words table = for_each_item([](std::uint32_t id) { return id + 5; });
  std::swap(table[20], table[70]);
  Words in(items + 5);
  std::iota(in.begin(), in.end(), 100);

  for (const std::uint32_t period : {1, 7}) {
    Words out(items + 7);
    Words expected = out;
    for (std::uint32_t id = 0; id < items; ++id) {
      if (id % period != 3) expected[table[id] + 2] = in[table[id]] + id;
    }
    program.run("k", grid, {table.data(), in.data(), out.data(), &period});
    EXPECT_EQ(out, expected);
  }
}

TEST_P(EveryWidth, TheFieldsOfARecordAreReadAndWrittenInTheirOrder) {
  image::Request request = request_for(R"(
      typedef struct { uint a, b, c, d, e, f; } Record;
      kernel void k(global Record* all, global Record* same) {
        uint id = get_global_id(0), at = id * 7 % 74;
        if (id % 5 == 0) return;
        global Record* one = all + at;
        uint sum = one->c + one->a;
        same[at].b = sum;
        sum += one->b + one->d;
        one->e = sum;
        one->d = same[at].e + 1;
        one->c = id;
        one->a = id + 1;
      })");
  request.lanes = GetParam();
  std::vector<std::array<std::uint32_t, 6>> records(items, {1, 20, 300, 4000, 5, 6});
  auto expected = records;
  for (std::uint32_t id = 0; id < items; ++id) {
    if (id % 5 != 0) expected[id * 7 % items] = {id + 1, 301, id, 4603, 4602, 6};
  }

  BuiltProgram(request).run("k", grid, {records.data(), records.data()});

  EXPECT_EQ(records, expected);
}

TEST_P(EveryWidth, LanesAlongAnotherDimensionKeepEachIdAndSize) {
  constexpr Grid box{.groups = {2, 3, 5}, .shape = {3, 7, 4}};
  constexpr std::array<std::uint32_t, 3> sizes{6, 21, 20};
  for (const char* index : {"(x * get_global_size(2) + z) * get_global_size(1) + y",
                            "(x * get_global_size(1) + y) * get_global_size(2) + z"}) {
    image::Request request = request_for(fmt::format(R"(
        kernel void k(global uint* out) {{
          int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
          out[{}] += x + 100 * y + 10000 * z + 1000000 * get_local_size(0);
        }})",
                                                     index));
    request.lanes = GetParam();
    Words out(std::size_t{sizes[0]} * sizes[1] * sizes[2]);
    BuiltProgram(request).run("k", box, {out.data()});

    const std::uint32_t last = std::string_view(index).ends_with('y') ? 1 : 2;
    for (std::uint32_t at = 0; at < out.size(); ++at) {
      std::array<std::uint32_t, 3> id{at / (sizes[1] * sizes[2])};
      id[last] = at % sizes[last];
      id[3 - last] = at / sizes[last] % sizes[3 - last];
      ASSERT_EQ(out[at], id[0] + (100 * id[1]) + (10000 * id[2]) + 3000000) << index;
    }
  }
}

TEST_P(EveryWidth, AtomicsOnOnePlaceGiveEachWorkItemItsTurn) {
  const Words out = run(R"(
      if (id % 3 != 0) out[id] = atomic_add(shared, id);
      else out[id] = atomic_sub(shared + 1, 2) + atomic_max(shared + 2, id ^ 5);)");

  std::array<std::uint32_t, 3> state{};
  EXPECT_THAT(out, ElementsAreArray(for_each_item([&](std::uint32_t id) {
                if (id % 3 != 0) return std::exchange(state[0], state[0] + id);
                return std::exchange(state[1], state[1] - 2) +
                       std::exchange(state[2], std::max(state[2], id ^ 5));
              })));
  EXPECT_EQ(shared(0), state[0]);
  EXPECT_EQ(shared(2), state[2]);
}

TEST_P(EveryWidth, ASpinLockDoesNotDeadlock) {
  run("while (atomic_cmpxchg(shared, 0, 1) != 0) {} shared[1] += id; atomic_xchg(shared, 0);");

  EXPECT_EQ(shared(1), items * (items - 1) / 2);
}

TEST_P(EveryWidth, ALockInOneBitDoesNotDeadlock) {
  run(R"(volatile global uint* word = shared;
         uint unlocked;
         do unlocked = *word & ~1u; while (atomic_cmpxchg(word, unlocked, unlocked | 1) != unlocked);
         atomic_inc(word);)");

  EXPECT_EQ(shared(0), 2 * items);
}

TEST_P(EveryWidth, ASwapLoopLosesNoUpdate) {
  run(R"(uint seen, old = *(volatile global uint*)shared;
         do { seen = old; old = atomic_cmpxchg(shared, seen, seen + id); } while (old != seen);)");

  EXPECT_EQ(shared(0), items * (items - 1) / 2);
}

TEST_P(EveryWidth, WorkItemsThatLeaveALoopWaitAtTheBarrierAfterIt) {
  const Words out = run(R"(
      local uint trips[37];
      uint me = get_local_id(0), count = 0;
      for (; count < me % 5; ++count) barrier(CLK_LOCAL_MEM_FENCE);
      trips[me] = count;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[id] = trips[36 - me];)");

  EXPECT_EQ(out, for_each_item([](std::uint32_t id) { return (36 - (id % group)) % 5; }));
}

TEST_P(EveryWidth, RestrictDoesNotHideAnotherWorkItemsStore) {
  const Words out = run(R"(
      uint first = get_group_id(0) * 37, before = shared[first];
      barrier(CLK_GLOBAL_MEM_FENCE);
      if (id == first + 20) shared[first] = 7;
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[id] = before + shared[first];)");

  EXPECT_THAT(out, Each(7));
}

TEST_P(EveryWidth, APointerThatCrossesABarrierStillAliasesItsArray) {
  const Words out = run(R"(
      local uint one[37], other[37];
      uint me = get_local_id(0);
      local uint* chosen = one;
      for (uint i = 0; i < shared[id] + id % 2; ++i) chosen = chosen == one ? other : one;
      barrier(CLK_LOCAL_MEM_FENCE);
      one[me] = 1;
      chosen[me] = 2;
      out[id] = one[me];)");

  EXPECT_EQ(out, for_each_item([](std::uint32_t id) { return id % 2 == 0 ? 2 : 1; }));
}

TEST_P(EveryWidth, AnAddressThatWrapsInTheFirstLaneServesTheOthersAfterABarrier) {
  // In such short rows the atomics make the first region run lane by lane, but not the second.
  const Words out = run(R"(
      global uint* left = out + (id - 1);
      if (shared[1] > 3) left = out + (id + shared[2]);
      for (uint i = 3; i < 7; ++i) atomic_inc(shared + 99 + shared[id + i]);
      barrier(CLK_GLOBAL_MEM_FENCE);
      float x = id;
      for (uint i = 0; i < 9 + shared[0]; ++i) x = sqrt(x * x) + floor(x) * 0.5f - x * 0.5f;
      if (id > 0) *left = x + 0.5f;)",
                        "", {.groups = {2, 1, 1}, .shape = {4, 1, 1}});

  EXPECT_EQ(out, for_each_item([](std::uint32_t id) { return id < 7 ? id + 1 : 0; }));
}

TEST_P(EveryWidth, WorkItemsThatSeeAPlainFlagChangeReturnAlone) {
  const Words out = run(R"(
      if (shared[0] != 0) return;
      out[id] = 1;
      if (id == 20) shared[0] = 1;
      barrier(CLK_GLOBAL_MEM_FENCE);
      out[id] += 2;)");

  EXPECT_THAT(out, Each(testing::AnyOf(0, 3)));
  EXPECT_EQ(out[20], 3);
}

TEST_P(EveryWidth, AReturnedUnionKeepsTheBytesOfEveryMember) {
  const Words out = run("out[id] = make(id).words[3] + make(id + 1).words[0];", R"(
      typedef union { struct { char tag; float3 v; } padded; uint words[8]; } Cell;
      Cell make(uint n) { Cell c; c.words[0] = n << 16; c.words[3] = n; return c; })");

  EXPECT_EQ(out, for_each_item([](std::uint32_t id) { return id + ((id + 1) << 16); }));
}

TEST_P(EveryWidth, MemoryMayBeReadAsAnotherType) {
  const Words out = run(R"(
      global ushort* halves = (global ushort*)out;
      out[id] = 1;
      halves[2 * id + shared[id]] = 5;
      out[id] *= 3;)");

  EXPECT_THAT(out, Each(15));
}

TEST_P(EveryWidth, AnIdThatOutgrowsAnIntWrapsInsideAVector) {
  Grid high = grid;
  high.offset[0] = (std::uint64_t{1} << 31) - 5;

  const Words out = run("int i = get_global_id(0); out[id] = (long)i >> 32;", "", high);

  EXPECT_EQ(out, for_each_item([](std::uint32_t id) { return id < 5 ? 0U : ~0U; }));
}

TEST_P(EveryWidth, AByteIndexWrapsInsideAVector) {
  const Words out = run(R"(
      local uint table[256];
      for (uint i = get_local_id(0); i < 256; i += 37) table[i] = i;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[id] = table[(uchar)(id + 250)];)");

  EXPECT_EQ(out, for_each_item([](std::uint32_t id) { return (id + 250) % 256; }));
}

TEST_P(EveryWidth, DivisionThatWouldTrapGoesOn) {
  const Words out = run(R"(
      int by = (int)(id % 3) - 1;
      shared[get_global_size(0) + id] = 5 / by + 5ul % shared[id] + LONG_MIN / by + INT_MIN % by;
      out[id] = by == 0 ? 0 : (INT_MIN + (int)(id % 2)) / by;)");

  EXPECT_EQ(out, for_each_item(
                     [](std::uint32_t id) { return ((1U << 31) + (id % 2)) * ((id % 3) - 1); }));
}

TEST_P(EveryWidth, RecursionAndStructsRunLaneByLane) {
  const Words out = run(R"(
      Pair pairs[3] = {{1, 2}, {3, 4}, {5, 6}};
      if (id % 2) sum_to(id, &pairs[id % 3]);
      out[id] = pairs[id % 3].total + pairs[id % 3].tag;)",
                        R"(
      typedef struct { char tag; uint total; } Pair;
      void sum_to(uint n, Pair* pair) { if (n > 0) { sum_to(n - 1, pair); pair->total += n; } })");

  EXPECT_EQ(out, for_each_item([](std::uint32_t id) {
              return (4 * (id % 3)) + 3 + (id % 2 * id * (id + 1) / 2);
            }));
}

TEST_P(EveryWidth, VariablesGetTheAlignmentThatTheyAskFor) {
  const Words out = run(R"(
      local char odd[3], wide[8] __attribute__((aligned(1024)));
      char own[8] __attribute__((aligned(512)));
      volatile size_t addresses[] = {(size_t)odd, (size_t)wide, (size_t)own};
      out[id] = 1 + addresses[1] % 1024 + addresses[2] % 512;)");

  EXPECT_THAT(out, Each(1));
}

TEST_P(EveryWidth, ARequiredShapeAndThreeDimensionsGiveEachWorkItemItsIds) {
  constexpr Grid cube{.groups = {2, 1, 2}, .shape = {3, 2, 3}, .dimensions = 3};

  const Words out = run(R"(
      uint flat = (get_global_id(2) * 2 + get_global_id(1)) * 6 + id, own = shared[flat];
      for (uint i = 0; i < 4; ++i) own = own * 10 + get_local_id(i);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[flat] = own + get_group_id(2);)",
                        "__attribute__((reqd_work_group_size(3, 2, 3)))", cube);

  EXPECT_EQ(
      out, for_each_item([](std::uint32_t id) {
        return id >= 72 ? 0 : (id % 3 * 1000) + (id / 6 % 2 * 100) + (id / 12 % 3 * 10) + (id / 36);
      }));
}

INSTANTIATE_TEST_SUITE_P(Lanes, EveryWidth, testing::Values(0, 1, 4, 16),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace weft::test
