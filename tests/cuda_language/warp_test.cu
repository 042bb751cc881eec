#include "cuda_language/kernels.cuh"
#include "support/device.hpp"

namespace weft::test {
namespace {

constexpr unsigned everyone = ~0U;

class Warps : public testing::TestWithParam<dim3> {};

INSTANTIATE_TEST_SUITE_P(Shapes, Warps, testing::Values(dim3(96), dim3(8, 8), dim3(3, 4, 8)));

TEST_P(Warps, ShufflesStayWithinTheirSegments) {
  check(2, GetParam(), [](unsigned rank) {
    for (unsigned width = 1; width <= 32; width *= 2) {
      const unsigned at = rank % width, first = rank - at;
      REQUIRE(__shfl_sync(everyone, rank, -3, width) == first + (32 - 3) % width);
      REQUIRE(__shfl_up_sync(everyone, rank, 3, width) == (at >= 3 ? rank - 3 : rank));
      REQUIRE(__shfl_down_sync(everyone, rank * 0.1, 2, width) ==
              (at + 2 < width ? rank + 2 : rank) * 0.1);
      // An earlier segment can be read, but not a later one.
      const unsigned other = (rank ^ 4) < first + width ? rank ^ 4 : rank;
      REQUIRE(__shfl_xor_sync(everyone, -0x100000001LL * rank, 4, width) == -0x100000001LL * other);
    }
  });
}

TEST_P(Warps, AShuffleFromALaneThatIsElsewhereGivesZero) {
  WEFT_ONLY_ON_CPU("CUDA leaves that undefined");
  check(2, GetParam(), [](unsigned rank) {
    unsigned sum = __shfl_xor_sync(everyone, rank + 1, 1);
    if (rank % 2 == 0) {
      sum += __shfl_down_sync(everyone, sum, 1);
      REQUIRE(sum == rank + 2);
    }
  });
}

TEST_P(Warps, VotesCountTheLanesOfTheMask) {
  check(2, GetParam(), [](unsigned rank) {
    const unsigned lane = rank % 32;
    REQUIRE(__ballot_sync(everyone, lane % 4 == 1) == 0x22222222);
    const unsigned half = lane < 16 ? 0xffff : 0xffff0000;
    REQUIRE(__any_sync(half, lane == 20) == (lane >= 16));
    REQUIRE(__all_sync(half, lane != 20) == (lane < 16));
    REQUIRE(__uni_sync(half, lane > 20) == (lane < 16));
  });
}

TEST_P(Warps, DivergentLanesWorkAmongThemselves) {
  check(2, GetParam(), [](unsigned rank) {
    const unsigned lane = rank % 32;
    if (lane % 3 == 0) {
      REQUIRE(__shfl_sync(0x49249249, rank, 30) == rank - lane + 30);
      REQUIRE(__reduce_add_sync(0x49249249, lane) == 165);
    } else {
      REQUIRE(__reduce_min_sync(~0x49249249, -static_cast<int>(lane)) == -31);
      REQUIRE(__reduce_xor_sync(~0x49249249, 1U << lane) == ~0x49249249U);
    }
  });
}

TEST_P(Warps, MatchesCompareWholeValues) {
  check(2, GetParam(), [](unsigned rank) {
    const unsigned lane = rank % 32;
    REQUIRE(__match_any_sync(everyone, lane / 8) == 0xffU << lane / 8 * 8);
    REQUIRE(__match_any_sync(everyone, (lane % 2 * 1LL << 32) + lane / 16) ==
            (0x5555U << lane % 2) << lane / 16 * 16);
    int agreed;
    REQUIRE(__match_all_sync(everyone, 1.5, &agreed) == everyone && agreed);
    REQUIRE(__match_all_sync(everyone, lane == 7, &agreed) == 0 && !agreed);
  });
}

TEST(Warp, AShortLastWarpHasFewerLanes) {
  check(1, dim3(15, 3), [](unsigned rank) {
    const unsigned present = rank < 32 ? everyone : 0x1fff;
    REQUIRE(__ballot_sync(everyone, 1) == present);
    REQUIRE(__reduce_max_sync(everyone, rank) == (rank < 32 ? 31 : 44));
    REQUIRE(__all_sync(everyone, rank < 45));
  });
}

TEST(Warp, FormsWithoutAMaskTakeTheLanesThatArePresent) {
  check(1, 64, [](unsigned rank) {
    if (rank % 32 >= 8) return;
    REQUIRE(__activemask() == 0xff);
    REQUIRE(__ballot(rank % 2) == 0xaa);
    REQUIRE(__shfl_xor(rank * 1.0f, 1) == (rank ^ 1));
    REQUIRE(__any(rank % 32 == 3) && !__all(rank % 32 == 3));
  });
}

TEST(Warp, LanesOnDifferentPathsMeetAtSyncwarp) {
  check(1, 64, [](unsigned rank) {
    __shared__ unsigned written[64];
    if (rank % 2 == 0) {
      written[rank] = rank;
      __syncwarp();
    } else {
      written[rank] = 1000 + rank;
      __syncwarp();
    }
    REQUIRE(written[rank ^ 1] == (rank % 2 == 0 ? 1001 + rank : rank - 1));
  });
}

TEST(Warp, ALaneMayWaitForALaterOne) {
  check(1, 64, [](unsigned rank) {
    __shared__ volatile unsigned turn;
    if (rank == 0) turn = 63;
    __syncthreads();
    while (turn != rank) __nanosleep(1);
    turn = rank - 1;
    __syncthreads();
    REQUIRE(turn == ~0U);
  });
}

TEST(Block, BarriersCountVotes) {
  check(2, dim3(10, 7), [](unsigned rank) {
    REQUIRE(__syncthreads_count(rank % 7 == 0 ? 4 : 0) == 10);
    REQUIRE(__syncthreads_or(rank == 100) == (rank >= 70));
    REQUIRE(__syncthreads_and(rank != 100) == (rank < 70));
  });
}

struct Totals {
  int sum, difference, least, lock, guarded;
  unsigned up, down, bits;
  unsigned short small;
  long long greatest;
  unsigned long long toggled;
  float real, exchanged, exchanged_out;
  double precise;
  float2 pair;
};

TEST(Atomics, NoUpdateIsLost) {
  const Managed<Totals> totals(1);
  run(10, 100, [all = totals.data()] __device__(unsigned rank) {
    atomicAdd(&all->sum, rank);
    atomicSub_system(&all->difference, 2);
    atomicMin(&all->least, 5 - static_cast<int>(rank));
    atomicInc(&all->up, 6);
    atomicDec(&all->down, 6);
    atomicOr(&all->bits, 1U << rank % 20);
    atomicMax(&all->greatest, (rank - 500LL) << 32);
    atomicXor(&all->toggled, 1ULL << rank % 64);
    atomicAdd(&all->real, 0.5f);
    atomicAdd(&all->precise, 0.25);
    atomicAdd(&all->pair, make_float2(1, 2));
    atomicAdd(&all->exchanged_out, atomicExch(&all->exchanged, 1.0f));
    for (unsigned short seen = 0, expected = 1; seen != expected;) {
      expected = seen;
      seen = atomicCAS(&all->small, expected, expected + 1);
    }
  });
  const Totals& all = totals[0];
  EXPECT_EQ(std::tuple(all.sum, all.difference, all.least), std::tuple(499500, -2000, -994));
  EXPECT_EQ(std::tuple(all.up, all.down, all.bits, all.small), std::tuple(6, 1, 0xfffff, 1000));
  EXPECT_EQ(std::tuple(all.greatest, all.toggled), std::tuple(499LL << 32, ~0ULL << 40));
  EXPECT_EQ(std::tuple(all.real, all.precise, all.pair.y, all.exchanged_out),
            std::tuple(500, 250, 2000, 999));
}

TEST(Atomics, OrderedBuiltInsReturnWhatWasThere) {
  check(1, 32, [] __device__(unsigned rank) {
    __shared__ unsigned cells[32];
    unsigned* cell = &cells[rank];
    unsigned expected = 7;
    __nv_atomic_store_n(cell, rank + 8, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
    REQUIRE(!__nv_atomic_compare_exchange_n(cell, &expected, 1, false, __NV_ATOMIC_ACQ_REL,
                                            __NV_ATOMIC_RELAXED));
    REQUIRE(expected == rank + 8 &&
            __nv_atomic_exchange_n(cell, 12, __NV_ATOMIC_SEQ_CST) == expected);
    __nv_atomic_and(cell, 6, __NV_ATOMIC_RELAXED);
    REQUIRE(__nv_atomic_fetch_max(cell, rank, __NV_ATOMIC_RELAXED) == 4);
    REQUIRE(__nv_atomic_load_n(cell, __NV_ATOMIC_ACQUIRE) == max(rank, 4U));
  });
}

TEST(Atomics, EveryThreadOfAWarpMayTakeOneLock) {
  const Managed<Totals> totals(1);
  run(4, 64, [all = totals.data()] __device__(unsigned) {
    while (atomicCAS(&all->lock, 0, 1) != 0) {
    }
    ++all->guarded;
    __threadfence();
    atomicExch(&all->lock, 0);
  });
  EXPECT_EQ(totals[0].guarded, 256);
}

TEST(Atomics, TicketsInSharedMemoryAreDistinct) {
  check(3, 128, [](unsigned rank) {
    __shared__ unsigned next, holders[128];
    next = 0;
    __syncthreads();
    const unsigned ticket = atomicAdd_block(&next, 1);
    holders[ticket] = rank;
    __threadfence_block();
    __syncthreads();
    REQUIRE(holders[ticket] == rank && next == 128);
  });
}

TEST(Atomics, ABlockMayWaitForAnEarlierOne) {
  const Managed<unsigned> sums(17);
  run(16, 32, [sum = sums.data()] __device__(unsigned) {
    if (threadIdx.x != 0) return;
    while (blockIdx.x > 0 && __ldcv(sum + blockIdx.x) == 0) {
    }
    __stcg(sum + blockIdx.x + 1, sum[blockIdx.x] + 3);
  });
  EXPECT_EQ(sums[16], 48);
}

}  // namespace
}  // namespace weft::test
