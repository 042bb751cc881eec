#include <array>

#include "sycl_language/shared_array.hpp"

namespace weft::test {
namespace {

namespace oneapi = sycl::ext::oneapi;
using Item = sycl::nd_item<2>;
using sycl::plus;

// Two groups, each with two whole sub-groups and one of 6.
constexpr int size = 70;
const sycl::nd_range<2> extent({10, 14}, {5, 14});

int rank_of(Item item) { return static_cast<int>(item.get_local_linear_id()); }

/// The sum of the numbers from `first` to before `end`.
int sum(int first, int end) { return (first + end - 1) * (end - first) / 2; }

/// `function(rank, first, end)`, for each work-item and the bounds of its part of `width`.
template <class Function>
auto for_parts(int width, Function function) {
  return tabulate(2 * size, [=](int at) {
    const int first = at % size / width * width;
    return function(at % size, first, first + width < size ? first + width : size);
  });
}

struct WorkGroup {
  static constexpr int width = size;
  static auto of(Item item) { return item.get_group(); }
};
struct SubGroup {
  static constexpr int width = 32;
  static auto of(Item item) { return item.get_sub_group(); }
};
struct Pair {
  static constexpr int width = 2;
  static auto of(Item item) {
    return oneapi::experimental::chunked_partition<2>(item.get_sub_group());
  }
};

template <class>
using EveryGroup = testing::Test;
using Kinds = testing::Types<WorkGroup, SubGroup, Pair>;
TYPED_TEST_SUITE(EveryGroup, Kinds);

TYPED_TEST(EveryGroup, ReducesScansBroadcastsAndVotes) {
  using Results = std::array<int, 7>;
  const auto results = for_each_item(extent, [](Item item) {
    const auto g = TypeParam::of(item);
    const int rank = rank_of(item);
    return Results{
        static_cast<int>(sycl::reduce_over_group(g, 0.5 * rank, plus<>()) * 2),
        sycl::inclusive_scan_over_group(g, rank, plus<>()),
        sycl::exclusive_scan_over_group(g, rank, 1000, plus<>()),
        sycl::group_broadcast(g, sycl::int3(0, 0, rank), 1)[2],
        sycl::reduce_over_group(g, sycl::int2(0, rank), sycl::maximum<>())[1],
        sycl::any_of_group(g, rank == 65),
        sycl::all_of_group(g, rank, [](int each) { return each != 3; }),
    };
  });
  EXPECT_EQ(results, for_parts(TypeParam::width, [](int rank, int first, int end) {
              return Results{
                  sum(first, end), sum(first, rank + 1),    1000 + sum(first, rank), first + 1,
                  end - 1,         first <= 65 && 65 < end, first > 3 || end <= 3};
            }));
}

TYPED_TEST(EveryGroup, WorksTogetherOnARange) {
  for (const int count : {0, 1, 150}) {
    const SharedArray<int> numbers(150);
    const SharedArray<long> scans(300);
    for (int at = 0; at < 150; ++at) numbers.data()[at] = at;
    const auto sums =
        for_each_item(extent, [=, in = numbers.data(), out = scans.data()](Item item) {
          const auto g = TypeParam::of(item);
          if (item.get_group_linear_id() == 0 && rank_of(item) < TypeParam::width) {
            sycl::joint_inclusive_scan(g, in, in + count, out, plus<>());
            sycl::joint_exclusive_scan(g, out, out + count, out + 150, -1L, sycl::maximum<>());
          }
          const bool has_100 =
              sycl::joint_any_of(g, in, in + count, [](int x) { return x == 100; });
          return sycl::joint_reduce(g, in, in + count, 7, plus<>()) + (has_100 ? 1 : 0);
        });
    EXPECT_EQ(sums, std::vector(2 * size, 7 + sum(0, count) + (count > 100 ? 1 : 0)));
    EXPECT_EQ(scans.values(), tabulate(300, [=](int at) -> long {
                if (at % 150 >= count) return 0;
                return at < 150 ? sum(0, at + 1) : at == 150 ? -1 : sum(0, at - 150);
              }));
  }
}

TEST(WorkGroup, EachCallForLocalMemoryGivesAnObjectOfItsOwn) {
  const auto results = for_each_item(extent, [](Item item) {
    int (&ranks)[size] = *oneapi::group_local_memory_for_overwrite<int[size]>(item.get_group());
    int (&first)[size] = *oneapi::group_local_memory<int[size]>(item.get_group(), 100);
    int (&second)[size] = *oneapi::group_local_memory<int[size]>(item.get_group(), 2000);
    ranks[rank_of(item)] = rank_of(item);
    sycl::group_barrier(item.get_group());
    return ranks[size - 1 - rank_of(item)] + first[0] + second[0] + second[size - 1];
  });
  EXPECT_EQ(results, for_parts(size, [](int rank, int, int) { return 2100 + size - 1 - rank; }));
}

TEST(SubGroup, ShufflesValuesOfAnySize) {
  struct Odd {
    char bytes[11];
  };
  using Results = std::array<int, 4>;
  const auto results = for_each_item(extent, [](Item item) {
    const sycl::sub_group g = item.get_sub_group();
    const int rank = rank_of(item);
    const unsigned lane = g.get_local_linear_id();
    Odd odd = {};
    odd.bytes[10] = static_cast<char>(rank);
    const int next = sycl::shift_group_left(g, odd).bytes[10];
    const auto earlier = static_cast<int>(sycl::shift_group_right(g, 1.0 * rank, 2));
    return Results{lane + 1 < g.get_local_linear_range() ? next : -1, lane >= 2 ? earlier : -1,
                   sycl::permute_group_by_xor(g, static_cast<short>(rank), 1),
                   sycl::select_from_group(g, rank, lane / 3)};
  });
  EXPECT_EQ(results, for_parts(32, [](int rank, int first, int end) {
              return Results{rank + 1 < end ? rank + 1 : -1, rank - 2 >= first ? rank - 2 : -1,
                             rank ^ 1, first + (rank - first) / 3};
            }));
}

TEST(SubGroup, ItsFragmentsWorkInBranchesOfTheirOwn) {
  const auto results = for_each_item(extent, [](Item item) {
    const int rank = rank_of(item);
    const auto part = oneapi::experimental::binary_partition(item.get_sub_group(), rank % 3 == 0);
    if (rank % 3 == 0) return sycl::inclusive_scan_over_group(part, rank, plus<>());
    return -sycl::group_broadcast(part, rank, part.get_local_linear_range() - 1);
  });
  EXPECT_EQ(results, for_parts(32, [](int rank, int first, int end) {
              if (rank % 3 == 0) return 3 * sum((first + 2) / 3, rank / 3 + 1);
              return (end - 1) % 3 == 0 ? 2 - end : 1 - end;
            }));
}

TEST(SubGroup, AnOpportunisticGroupHasOneLeader) {
  const SharedArray<int> count(1);
  for_each_item(extent, [total = count.data()](Item item) {
    if (rank_of(item) % 5 != 0) return 0;
    const auto here = oneapi::experimental::this_kernel::get_opportunistic_group();
    const int members = sycl::reduce_over_group(here, 1, plus<>());
    if (!here.leader()) return 0;
    return sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*total) +=
           members;
  });
  EXPECT_EQ(count.values()[0], 2 * size / 5);
}

TEST(SubGroup, ABallotHasABitForEachWorkItem) {
  const auto results = for_each_item(extent, [](Item item) {
    auto odd =
        oneapi::group_ballot(oneapi::this_work_item::get_sub_group(), rank_of(item) % 2 != 0);
    odd.reset_low();
    odd.insert_bits(std::uint8_t{1}, 28);
    unsigned bits = 0;
    odd.extract_bits(bits);
    return bits;
  });
  EXPECT_EQ(results, for_parts(32, [](int, int first, int) {
              return first < 64 ? 0x1aaaaaa8U : 0x10000028U;
            }));
}

}  // namespace
}  // namespace weft::test
