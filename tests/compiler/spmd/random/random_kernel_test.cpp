#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "compiler/spmd/random/statements.hpp"
#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

constexpr const char* start = R"(
kernel void k(global const uint* in, global uint* out, global uint* counters) {
uint x = get_global_id(0), y = get_global_id(1);
uint total = get_global_size(0) * get_global_size(1), id = y * get_global_size(0) + x;
uint uniform = in[100], cursor = id, v0 = id, v1 = in[id], v2 = 2, v3 = y, v4 = uniform;
uint trip0 = 0, trip1 = 0, trip2 = 0, trip3 = 0, trip4 = 0, trip5 = 0, trip6 = 0, trip7 = 0;
uint array[12] = {0};
)";

constexpr const char* start_group = R"(
uint local_x = get_local_id(0), local_id = get_local_id(1) * get_local_size(0) + local_x;
uint size = get_local_size(0) * get_local_size(1);
local uint tile[256], tally;
tile[local_id] = 0;
if (local_id == 0) tally = 0;
barrier(CLK_LOCAL_MEM_FENCE);
)";

constexpr const char* finish = R"(
vstore4((uint4)(v0 + 3u * v1, v2 + 3u * v3, v4 + cursor, uniform + array[id % 12u]), id, out);
}
)";

struct RandomKernel {
  explicit RandomKernel(Dice& dice) : body(group_statements(dice, 0, dice.below(3) == 0)) {
    source = std::string(start) + (dice.uses_groups() ? start_group : "") + body.text + finish;
  }

  void run_group(const Grid& grid, Word group_x, Word group_y, Memory& memory) const {
    const auto [width, height, depth] = grid.shape;
    const Word row = width * grid.groups[0];
    Shared shared{.memory = memory,
                  .total = static_cast<Word>(row * height * grid.groups[1]),
                  .size = width * height,
                  .tile = std::vector<Word>(width * height)};
    std::vector<Item> items;
    for (Word i = 0; i < shared.size; ++i) {
      const Word x = (group_x * width) + (i % width);
      const Word y = (group_y * height) + (i / width);
      const Word id = (y * row) + x;
      const Word uniform = memory.in[100];
      items.push_back(
          {&shared, id, x, y, i, i % width, uniform, id, {id, memory.in[id], 2, y, uniform}});
    }
    body.run(items);
    for (const Item& item : items) {
      if (item.has_returned) continue;
      const auto& v = item.variables;
      std::ranges::copy(std::array{v[0] + (3 * v[1]), v[2] + (3 * v[3]), v[4] + item.cursor,
                                   item.uniform + item.array[item.id % array_length]},
                        &memory.out[plane_width * item.id]);
    }
  }

  [[nodiscard]] Memory expected(const Grid& grid, Memory memory) const {
    for (Word y = 0; y < grid.groups[1]; ++y) {
      for (Word x = 0; x < grid.groups[0]; ++x) run_group(grid, x, y, memory);
    }
    return memory;
  }

  GroupStatement body;
  std::string source;
};

/// Rows of whole vectors, of less than one, with a remainder, and of a single work-item.
constexpr std::array grids{
    Grid{.groups = {3, 1, 1}, .shape = {128, 1, 1}},
    Grid{.groups = {3, 2, 1}, .shape = {7, 3, 1}, .dimensions = 2},
    Grid{.groups = {2, 2, 1}, .shape = {83, 2, 1}, .dimensions = 2},
    Grid{.groups = {19, 1, 1}, .shape = {1, 4, 1}, .dimensions = 2},
};

Memory random_memory(Dice& dice) {
  Memory memory{.in = std::vector<Word>(input_length),
                .out = std::vector<Word>(plane_count * plane_length, 0xABCD1234),
                .counters = std::vector<Word>(counter_count)};
  std::ranges::generate(memory.in, [&] { return dice.word() >> 1; });
  return memory;
}

// One lane is held to the same result as each width, so the widths all agree with it.
TEST(RandomKernels, GiveTheModelsResultAtEveryWidth) {
  const int seed = testing::UnitTest::GetInstance()->random_seed();
  Dice dice(seed);
  const RandomKernel kernel(dice);
  std::vector<Memory> inputs(grids.size());
  std::ranges::generate(inputs, [&] { return random_memory(dice); });

  image::Request request = request_for(kernel.source, "-w");
  for (const Word lanes : {1, 0, 2, 4, 8, 16, 32, 64}) {
    request.lanes = lanes;
    request.target = dice.one_of(runnable_targets());
    // Many registers of lanes take long to compile, and the cost model never asks for them.
    if (lanes > vector_bytes(request.target)) request.target = image::host_cpu_target();
    SCOPED_TRACE(fmt::format("seed {}, {} lanes on {}:{}", seed, lanes, name_of(request.target),
                             kernel.source));
    const BuiltProgram program(request);
    for (std::size_t i = 0; i < grids.size(); ++i) {
      const Memory expected = kernel.expected(grids[i], inputs[i]);
      Memory actual = inputs[i];
      program.run("k", grids[i], {actual.in.data(), actual.out.data(), actual.counters.data()});
      const auto word = std::ranges::mismatch(actual.out, expected.out).in1;
      ASSERT_EQ(word, actual.out.end()) << "grid " << i << ", word " << word - actual.out.begin();
      ASSERT_EQ(actual.counters, expected.counters) << "grid " << i;
    }
  }
}

}  // namespace
}  // namespace weft::test
