#include "sycl_language/shared_array.hpp"

namespace weft::test {
namespace {

using sycl::id;
using sycl::range;

static_assert(id(1, 2) * 3 + range(1, 1) == id(4, 7));
static_assert((range(5, 1, 2) > 1) == range(1, 0, 1));
static_assert(id(3) == 3 && 4 != id(3) && id(3) < 4);
static_assert(!std::is_convertible_v<id<2>, std::size_t>);
static_assert(!std::is_default_constructible_v<sycl::nd_item<1>>);

TEST(Forms, ARangeRunsEachItemOnceHoweverItIsRounded) {
  const SharedArray<int> visits(3 * 5 * 67 + 1);
  queue().parallel_for(range(3, 5, 67),
                       [to = visits.data()](auto item) { ++to[item.get_linear_id()]; });
  EXPECT_EQ(visits.values(), tabulate(3 * 5 * 67 + 1, [](int at) { return +(at < 3 * 5 * 67); }));
}

TEST(Forms, AKernelTakesWhateverAnItemConvertsTo) {
  const SharedArray<int> sums(5);
  int* const to = sums.data();
  queue().parallel_for(5, [=](int at) { to[at] += at; });
  queue().parallel_for(5, [=](id<1> at) { to[at] += 10; });
  queue().parallel_for(5, [=](sycl::item<1, false> at, sycl::kernel_handler) { to[at] += 100; });
  EXPECT_EQ(sums.values(), tabulate(5, [](int at) { return 110 + at; }));
}

TEST(Forms, AnOffsetMovesIdsButNotLinearIds) {
  const SharedArray<id<2>> ids(6);
  queue().submit([&](sycl::handler& commands) {
    commands.parallel_for(range(2, 3), id(10, 20), [to = ids.data()](sycl::item<2> item) {
      to[item.get_linear_id()] = item;
    });
  });
  EXPECT_EQ(ids.values(), tabulate(6, [](int at) { return id<2>(10 + at / 3, 20 + at % 3); }));

  const auto moved = for_each_item(sycl::nd_range<1>(4, 2, 7), [](sycl::nd_item<1> item) {
    return id(item.get_global_id(0), item.get_global_linear_id());
  });
  EXPECT_EQ(moved, tabulate(4, [](int at) { return id<2>(7 + at, at); }));
}

TEST(Forms, TheLastDimensionVariesFastestInASubGroup) {
  const auto places = for_each_item(sycl::nd_range<2>({5, 7}, {5, 7}), [](sycl::nd_item<2> item) {
    const sycl::sub_group warp = item.get_sub_group();
    return id(warp.get_group_linear_id(), warp.get_local_linear_id(), warp.get_local_range()[0]);
  });
  EXPECT_EQ(places, tabulate(35, [](int at) { return id<3>(at / 32, at % 32, at < 32 ? 32 : 3); }));
}

TEST(Forms, WorkItemsOfAHierarchicalKernelShareTheVariablesOfItsGroup) {
  const SharedArray<int> results(3 * 40);
  queue().submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(range(3), range(40), [to = results.data()](sycl::group<1> g) {
      int shared[40];
      sycl::private_memory<int> own(g);
      g.parallel_for_work_item([&](sycl::h_item<1> item) {
        shared[item.get_local_id(0)] = own(item) = static_cast<int>(item.get_global_id(0));
      });
      g.parallel_for_work_item([&](sycl::h_item<1> item) {
        to[item.get_global_id(0)] = 1000 * own(item) + shared[39 - item.get_local_id(0)];
      });
    });
  });
  EXPECT_EQ(results.values(),
            tabulate(120, [](int at) { return 1000 * at + at / 40 * 40 + 39 - at % 40; }));
}

TEST(Forms, AGuardEndsALoopOverWorkItemsOnlyIfNoLaterOnePassesIt) {
  const SharedArray<int> marks(50);
  queue().submit([&](sycl::handler& commands) {
    const int limit = 20;
    commands.parallel_for_work_group(range(1), range(50), [=, to = marks.data()](sycl::group<1> g) {
      const auto mark = [&](int bit, auto guard) {
        g.parallel_for_work_item([&](sycl::h_item<1> item) {
          const auto at = static_cast<int>(item.get_local_id(0));
          if (guard(at)) to[item.get_global_id(0)] |= bit;
        });
      };
      mark(1, [&](int at) { return at < limit; });
      mark(2, [&](int at) { return at >= limit; });
      mark(4, [&](int at) { return at == 0; });
      mark(8, [&](int at) { return at == limit; });
    });
  });
  EXPECT_EQ(marks.values(), tabulate(50, [](int at) {
              return (at < 20 ? 1 : 2) + (at == 0 ? 4 : 0) + (at == 20 ? 8 : 0);
            }));
}

TEST(Forms, ALogicalRangeWrapsAroundItsGroup) {
  const SharedArray<id<2>> physical(5 * 3);
  queue().submit([&](sycl::handler& commands) {
    commands.parallel_for_work_group(range(1, 1), range(2, 4), [to = physical.data()](auto g) {
      g.parallel_for_work_item({5, 3}, [&](sycl::h_item<2> item) {
        to[item.get_logical_local().get_linear_id()] = item.get_physical_local_id();
      });
    });
  });
  EXPECT_EQ(physical.values(), tabulate(15, [](int at) { return id<2>(at / 3 % 2, at % 3); }));
}

TEST(Forms, AGroupCopiesWithAStride) {
  const SharedArray<int> numbers(100);
  for (int at = 0; at < 100; ++at) numbers.data()[at] = at;
  queue().submit([&](sycl::handler& commands) {
    const sycl::local_accessor<int> tile(50, commands);
    commands.parallel_for(sycl::nd_range<1>(8, 8), [=, at = numbers.data()](sycl::nd_item<1> item) {
      const auto local = tile.get_multi_ptr<sycl::access::decorated::yes>();
      const sycl::decorated_global_ptr<int> global(at);
      item.async_work_group_copy(local, global, 50, 2).wait();
      item.wait_for(item.get_group().async_work_group_copy(global, local, 50));
    });
  });
  EXPECT_EQ(numbers.values(), tabulate(100, [](int at) { return at < 50 ? 2 * at : at; }));
}

}  // namespace
}  // namespace weft::test
