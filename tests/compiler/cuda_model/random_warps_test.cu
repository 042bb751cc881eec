// Kernels made from a seed, with warp collectives in nested branches and loops. Every mask is
// right, so the result is defined, and vectors must agree with fibres, which share none of their
// scheduling.
#include <utility>

#include "compiler/cuda_model/words.cuh"

#ifndef FIRST_SEED
#define FIRST_SEED 36
#define SEEDS 3
#endif

namespace weft::test {
namespace {

struct Item {
  unsigned rank;
  unsigned value;
  unsigned other;
  unsigned same;  ///< In the whole block, unless control flow has parted.
  unsigned* shared;
};

/// Some conditions part the lanes of a warp, some only whole warps, and some nothing.
template <unsigned seed>
__device__ unsigned number(const Item& item) {
  constexpr unsigned kind = seed % 4;
  if constexpr (kind == 0) return mix(item.value + seed);
  if constexpr (kind == 1) return item.rank < seed % 70 ? 1 : 0;
  if constexpr (kind == 2) return item.rank / 32 + seed / 4;
  return mix(item.same + seed);
}

/// `is_whole` says that all of the block is here.
template <unsigned seed, int depth, bool is_whole>
__device__ void statement(Item& item, unsigned mask) {
  constexpr unsigned next = mix(seed + 1);
  constexpr unsigned kind = depth == 0 ? 5 + mix(seed) % 5 : mix(seed) % (depth > 2 ? 5 : 7);
  if constexpr (kind <= 1) {
    statement<next, depth - 1, is_whole>(item, mask);
    statement<next + 1, depth - 1, is_whole>(item, mask);
  } else if constexpr (kind == 2) {
    const bool is_taken = number<next>(item) % 2 != 0;
    const unsigned taking = __ballot_sync(mask, is_taken);
    if (is_taken) {
      statement<next, depth - 1, false>(item, taking);
    } else {
      statement<next + 1, depth - 1, false>(item, mask & ~taking);
    }
  } else if constexpr (kind == 3) {
    const unsigned trips = number<next>(item) % 4;
    for (unsigned trip = 0; mask = __ballot_sync(mask, trip < trips), trip < trips; ++trip) {
      statement<next, depth - 1, false>(item, mask);
      item.same += trip;
    }
  } else if constexpr (kind == 4) {
    for (unsigned trip = 0; trip < 1 + gridDim.x; ++trip) {
      item.same = item.same * 3 + trip;
      statement<next, depth - 1, is_whole>(item, mask);
      if (item.rank / 32 == trip) statement<next + 1, depth - 1, false>(item, mask);
    }
  } else if constexpr (kind == 5) {
    item.value += __shfl_sync(mask, item.other, next % 2 ? __ffs(mask) - 1 : 31 - __clz(mask));
  } else if constexpr (kind == 6 && is_whole) {
    item.shared[item.rank] = item.value;
    item.same += __syncthreads_count(item.value % 2);
    item.other += item.shared[item.rank / 3];
    __syncthreads();
  } else if constexpr (kind <= 7) {
    item.shared[item.rank] = item.other;
    __syncwarp(mask);
    item.value ^= item.shared[item.rank / 32 * 32 + 31 - __clz(mask)];
    __syncwarp(mask);
  } else if constexpr (kind == 8) {
    item.other += __match_any_sync(mask, item.value % 3);
  } else {
    item.other = mix(item.other + item.value + item.same);
  }
}

template <unsigned seed, bool on_fibres>
__global__ void random_kernel(unsigned* out) {
  choose_execution<on_fibres>();
  __shared__ unsigned shared[160];
  const unsigned rank = rank_in_block();
  Item item{rank, mix(rank_in_grid()), rank, blockIdx.x, shared};
  statement<mix(seed), 4, true>(item, __ballot_sync(~0U, true));
  out[rank_in_grid()] = item.value + item.other + item.same;
}

template <unsigned seed>
void expect_agreement() {
  for (const dim3 shape : {dim3(160), dim3(75), dim3(12, 9)}) {
    const unsigned items = 2 * shape.x * shape.y;
    EXPECT_EQ(
        words_after(items, [&](unsigned* out) { random_kernel<seed, false><<<2, shape>>>(out); }),
        words_after(items, [&](unsigned* out) { random_kernel<seed, true><<<2, shape>>>(out); }))
        << "seed " << seed << ", " << shape.x << " wide";
  }
}

template <unsigned... offsets>
void expect_agreement_for(std::integer_sequence<unsigned, offsets...>) {
  (expect_agreement<FIRST_SEED + offsets>(), ...);
}

TEST(RandomWarps, VectorsAgreeWithFibres) {
  expect_agreement_for(std::make_integer_sequence<unsigned, SEEDS>());
}

}  // namespace
}  // namespace weft::test
