// The groups whose size is not part of their type.
#pragma once

#include "synchronise.h"
#include "warp.h"

namespace __weft {

template <class Value>
using Plain = __decay(Value);

__WEFT_DEVICE unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
__WEFT_DEVICE unsigned long long blocks_in_grid() {
  return 1ULL * gridDim.x * gridDim.y * gridDim.z;
}
__WEFT_DEVICE unsigned long long rank_of_block() {
  return blockIdx.x + 1ULL * gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

// The threads of a group, in a form that serves every kind of group.
struct Membership {
  enum class Kind { grid, block, warps, lanes };

  Kind kind;
  unsigned lanes;      // The members in this warp.
  unsigned count;      // Of several warps: their threads,
  unsigned* arrivals;  // and how often those have come to a barrier.
};

// A group's place among the parts of its parent.
struct Place {
  unsigned rank, parts;
};

__WEFT_DEVICE Membership some_lanes(unsigned lanes) {
  return {Membership::Kind::lanes, lanes, 0, nullptr};
}

__WEFT_DEVICE void group_barrier() { __weft_barrier(); }

// The barrier of `count` threads that are neither one warp nor a whole block.
__WEFT_DEVICE void meet(unsigned* arrivals, unsigned count) {
  const unsigned round = __atomic_fetch_add(arrivals, 1, __ATOMIC_SEQ_CST) / count;
  while (__atomic_load_n(arrivals, __ATOMIC_SEQ_CST) / count == round) __weft_pause(0);
}

// The bits of `bits` that `members` selects, moved together.
__WEFT_DEVICE unsigned by_rank(unsigned bits, unsigned members) {
  unsigned packed = 0;
  for (unsigned rank = 1; members != 0; members &= members - 1, rank *= 2) {
    packed |= (bits & members & (0 - members)) != 0 ? rank : 0;
  }
  return packed;
}

// What `barrier_arrive` returns. Its barrier does all the work at `barrier_wait`.
struct Arrival {};

}  // namespace __weft

namespace cooperative_groups {

class thread_group {
 public:
  __WEFT_DEVICE explicit thread_group(__weft::Membership members) : members_(members) {}

  __WEFT_DEVICE void sync() const {
    switch (members_.kind) {
      case Kind::grid:
        return __weft_grid_barrier();
      case Kind::block:
        return __weft::group_barrier();
      case Kind::warps:
        return __weft::meet(members_.arrivals, members_.count);
      case Kind::lanes:
        return __syncwarp(members_.lanes);
    }
  }

  __WEFT_DEVICE unsigned long long num_threads() const {
    if (members_.kind == Kind::lanes) return __popc(members_.lanes);
    if (members_.kind == Kind::warps) return members_.count;
    return __weft::threads_in_block() *
           (members_.kind == Kind::grid ? __weft::blocks_in_grid() : 1);
  }
  __WEFT_DEVICE unsigned long long size() const { return num_threads(); }

  __WEFT_DEVICE unsigned long long thread_rank() const {
    if (members_.kind == Kind::lanes) return __popc(members_.lanes & __weft::lanes_below());
    if (members_.kind == Kind::warps) return __weft::rank_in_block() % members_.count;
    const unsigned long long blocks_before =
        members_.kind == Kind::grid ? __weft::rank_of_block() : 0;
    return blocks_before * __weft::threads_in_block() + __weft::rank_in_block();
  }

  __WEFT_DEVICE const __weft::Membership& __members() const { return members_; }

 protected:
  using Kind = __weft::Membership::Kind;

 private:
  __weft::Membership members_;
};

class thread_block : public thread_group {
 public:
  using arrival_token = __weft::Arrival;

  __WEFT_DEVICE thread_block() : thread_group({Kind::block, __weft::all_lanes, 0, nullptr}) {}

  static __WEFT_DEVICE void sync() { __weft::group_barrier(); }
  static __WEFT_DEVICE arrival_token barrier_arrive() { return {}; }
  static __WEFT_DEVICE void barrier_wait(arrival_token&&) { sync(); }

  static __WEFT_DEVICE unsigned thread_rank() { return __weft::rank_in_block(); }
  static __WEFT_DEVICE unsigned num_threads() { return __weft::threads_in_block(); }
  static __WEFT_DEVICE unsigned size() { return num_threads(); }
  static __WEFT_DEVICE dim3 group_index() { return blockIdx; }
  static __WEFT_DEVICE dim3 thread_index() { return threadIdx; }
  static __WEFT_DEVICE dim3 dim_threads() { return blockDim; }
  static __WEFT_DEVICE dim3 group_dim() { return blockDim; }
};

class grid_group : public thread_group {
 public:
  using arrival_token = __weft::Arrival;

  __WEFT_DEVICE grid_group() : thread_group({Kind::grid, __weft::all_lanes, 0, nullptr}) {}

  static __WEFT_DEVICE bool is_valid() { return __weft_is_cooperative() != 0; }
  static __WEFT_DEVICE void sync() { __weft_grid_barrier(); }
  static __WEFT_DEVICE arrival_token barrier_arrive() { return {}; }
  static __WEFT_DEVICE void barrier_wait(arrival_token&&) { sync(); }

  static __WEFT_DEVICE unsigned long long block_rank() { return __weft::rank_of_block(); }
  static __WEFT_DEVICE unsigned long long num_blocks() { return __weft::blocks_in_grid(); }
  static __WEFT_DEVICE unsigned long long thread_rank() {
    return block_rank() * __weft::threads_in_block() + __weft::rank_in_block();
  }
  static __WEFT_DEVICE unsigned long long num_threads() {
    return num_blocks() * __weft::threads_in_block();
  }
  static __WEFT_DEVICE unsigned long long size() { return num_threads(); }
  static __WEFT_DEVICE dim3 block_index() { return blockIdx; }
  static __WEFT_DEVICE dim3 dim_blocks() { return gridDim; }
  static __WEFT_DEVICE dim3 group_dim() { return gridDim; }
  static __WEFT_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static __WEFT_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
};

class coalesced_group : public thread_group {
 public:
  __WEFT_DEVICE explicit coalesced_group(unsigned members, __weft::Place place = {0, 1})
      : thread_group(__weft::some_lanes(members)), place_(place) {}

  __WEFT_DEVICE void sync() const { __syncwarp(lanes()); }
  __WEFT_DEVICE unsigned num_threads() const { return __popc(lanes()); }
  __WEFT_DEVICE unsigned size() const { return num_threads(); }
  __WEFT_DEVICE unsigned thread_rank() const { return __popc(lanes() & __weft::lanes_below()); }
  __WEFT_DEVICE unsigned meta_group_rank() const { return place_.rank; }
  __WEFT_DEVICE unsigned meta_group_size() const { return place_.parts; }

  template <class Value>
  __WEFT_DEVICE Value shfl(Value value, unsigned rank) const {
    return __weft::shuffle(lanes(), value, __weft::bit_of_rank(lanes(), rank % size()));
  }
  template <class Value>
  __WEFT_DEVICE Value shfl_up(Value value, unsigned delta) const {
    return shfl(value, delta <= thread_rank() ? thread_rank() - delta : thread_rank());
  }
  template <class Value>
  __WEFT_DEVICE Value shfl_down(Value value, unsigned delta) const {
    return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
  }

  __WEFT_DEVICE int any(int vote) const { return __any_sync(lanes(), vote); }
  __WEFT_DEVICE int all(int vote) const { return __all_sync(lanes(), vote); }
  __WEFT_DEVICE unsigned ballot(int vote) const {
    return __weft::by_rank(__ballot_sync(lanes(), vote), lanes());
  }
  template <class Value>
  __WEFT_DEVICE unsigned match_any(Value value) const {
    return __weft::by_rank(__weft::match(lanes(), value), lanes());
  }
  template <class Value>
  __WEFT_DEVICE unsigned match_all(Value value, int& agreed) const {
    agreed = __weft::match(lanes(), value) == lanes();
    return agreed ? __weft::all_lanes >> (warpSize - size()) : 0;
  }

 private:
  __WEFT_DEVICE unsigned lanes() const { return __members().lanes; }

  __weft::Place place_;
};

__WEFT_DEVICE thread_block this_thread_block() { return {}; }
__WEFT_DEVICE grid_group this_grid() { return {}; }
__WEFT_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

}  // namespace cooperative_groups
