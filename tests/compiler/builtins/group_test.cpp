// Built-ins that involve several work-items.

#include <gmock/gmock.h>

#include <numeric>

#include "compiler/support/built_program.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;

TEST(WorkItem, FunctionsDescribeTheLaunch) {
  std::array<std::uint64_t, 10> out{};
  BuiltProgram(request_for(R"(
      kernel void k(global ulong* out) {
        if (get_global_id(0) != 105 || get_global_id(1) != 204) return;
        const ulong values[] = {get_work_dim(), get_global_size(0), get_global_size(3),
                                get_local_id(0), get_group_id(1), get_num_groups(1),
                                get_global_offset(1), get_enqueued_local_size(1),
                                get_global_linear_id(), get_local_linear_id()};
        for (int i = 0; i < 10; ++i) out[i] = values[i];
      })",
                           "-cl-std=CL3.0"))
      .run("k", {.groups = {2, 5, 1}, .shape = {4, 3, 1}, .offset = {100, 200, 0}, .dimensions = 2},
           {out.data()});
  EXPECT_THAT(out, ElementsAre(2, 8, 1, 1, 1, 5, 200, 3, (4 * 8) + 5, (1 * 4) + 1));
}

TEST(Atomic, FunctionsOfVersion1CombineEveryWorkItem) {
  std::array<std::int32_t, 7> narrow = {0, 0, 0, 0, 0, -1, 0};
  std::array<std::uint64_t, 2> wide{};
  BuiltProgram(request_for(R"(
      kernel void k(global int* narrow, global ulong* wide) {
        const int i = get_global_id(0);
        local int count;
        count = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (atomic_inc(&count) == 63) atomic_dec(narrow);
        atomic_add(narrow + 1, i);
        atomic_min(narrow + 2, 5 - i);
        atomic_max((global uint*)narrow + 3, (uint)(5 - i));
        atomic_or(narrow + 4, 1 << i % 8);
        atomic_and(narrow + 5, ~(1 << i % 4));
        atom_add(wide, 1ul << 33);
        if (atom_cmpxchg(wide + 1, 0ul, 7ul) == 0) atomic_sub(narrow + 6, 9);
      })"))
      .run("k", row_of(128), {narrow.data(), wide.data()});
  EXPECT_THAT(narrow, ElementsAre(-2, 127 * 64, -122, -1, 255, -16, -9));
  EXPECT_THAT(wide, ElementsAre(std::uint64_t{128} << 33, 7));
}

TEST(Atomic, FunctionsOfVersion3CombineEveryWorkItem) {
  std::array<std::int32_t, 3> counts{};
  float sum = 0;
  BuiltProgram(request_for(R"(
      kernel void k(global atomic_int* counts, global atomic_float* sum) {
        atomic_fetch_add_explicit(counts, 2, memory_order_relaxed, memory_scope_work_group);
        if (!atomic_flag_test_and_set((global atomic_flag*)counts + 1)) atomic_fetch_sub(counts + 2, 1);
        float seen = atomic_load(sum);
        while (!atomic_compare_exchange_weak(sum, &seen, seen + 0.5f)) {}
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_seq_cst, memory_scope_device);
      })",
                           "-cl-std=CL3.0"))
      .run("k", row_of(128), {counts.data(), &sum});
  EXPECT_THAT(counts, ElementsAre(256, 1, -1));
  EXPECT_EQ(sum, 64);
}

TEST(AsyncCopy, TheGroupSeesTheDataAfterWaiting) {
  std::array<int, 12> in{};
  std::iota(in.begin(), in.end(), 0);
  std::array<int, 4> out{};
  BuiltProgram(request_for(R"(
      kernel void k(global int* in, global int* out) {
        local int tile[6];
        event_t copy = async_work_group_strided_copy(tile, in, 6, 2, 0);
        wait_group_events(1, &copy);
        out[get_local_id(0)] = tile[5 - get_local_id(0)];
      })"))
      .run("k", row_of(4), {in.data(), out.data()});
  EXPECT_THAT(out, ElementsAre(10, 8, 6, 4));
}

}  // namespace
}  // namespace weft::test
