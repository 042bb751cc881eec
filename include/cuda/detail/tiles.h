// Tiles: aligned runs of a block's threads, of a size that is known when compiling.
#pragma once

#include "groups.h"

namespace __weft {

constexpr unsigned most_warps = 32;

// Holds a Value without constructing one, which shared memory could not do.
template <class Value>
struct Room {
  __WEFT_DEVICE void put(const Value& value) { __builtin_memcpy(bytes, &value, sizeof value); }
  __WEFT_DEVICE Value get() const { return *reinterpret_cast<const Value*>(bytes); }

  alignas(Value) unsigned char bytes[sizeof(Value)];
};

template <unsigned threads, bool is_within_warp = (threads <= warpSize)>
class Tile;

template <unsigned threads>
class Tile<threads, true> : public cooperative_groups::thread_group {
 public:
  template <class Parent>
  __WEFT_DEVICE explicit Tile(const Parent&) : thread_group(some_lanes(lanes())) {}

  static __WEFT_DEVICE void sync() {
    if (threads > 1) __syncwarp(lanes());
  }

  template <class Value>
  __WEFT_DEVICE Value shfl(Value value, unsigned rank) const {
    return shuffle<Route::at>(lanes(), value, rank, threads);
  }
  template <class Value>
  __WEFT_DEVICE Value shfl_up(Value value, unsigned delta) const {
    return shuffle<Route::up>(lanes(), value, delta, threads);
  }
  template <class Value>
  __WEFT_DEVICE Value shfl_down(Value value, unsigned delta) const {
    return shuffle<Route::down>(lanes(), value, delta, threads);
  }
  template <class Value>
  __WEFT_DEVICE Value shfl_xor(Value value, unsigned bits) const {
    return shuffle<Route::across>(lanes(), value, bits, threads);
  }

  __WEFT_DEVICE int any(int vote) const { return __any_sync(lanes(), vote); }
  __WEFT_DEVICE int all(int vote) const { return __all_sync(lanes(), vote); }
  __WEFT_DEVICE unsigned ballot(int vote) const { return __ballot_sync(lanes(), vote) >> first(); }
  template <class Value>
  __WEFT_DEVICE unsigned match_any(Value value) const {
    return match(lanes(), value) >> first();
  }
  template <class Value>
  __WEFT_DEVICE unsigned match_all(Value value, int& agreed) const {
    agreed = match(lanes(), value) == lanes();
    return agreed ? run_of_lanes(0, threads) : 0;
  }

 private:
  static __WEFT_DEVICE unsigned first() { return lane_at(0, threads); }
  static __WEFT_DEVICE unsigned lanes() { return run_of_lanes(lane(), threads); }
};

// Its warps talk through shared memory, which the kernel is not charged for.
template <unsigned threads>
class Tile<threads, false> : public cooperative_groups::thread_group {
 public:
  static constexpr unsigned warps = threads / warpSize;

  template <class Parent>
  __WEFT_DEVICE explicit Tile(const Parent& parent)
      : thread_group({Kind::warps, all_lanes, threads, arrivals()}) {
    parent.sync();  // An earlier tile may still be counting.
    if (rank_in_block() % threads == 0) *arrivals() = 0;
    parent.sync();
  }

  static __WEFT_DEVICE void sync() { meet(arrivals(), threads); }

  template <class Value>
  __WEFT_DEVICE Value shfl(Value value, unsigned rank) const {
    return exchange(value, rank % warpSize, [=](const Room<Value>* spoken) {
      return spoken[rank / warpSize % warps].get();
    });
  }

  __WEFT_DEVICE int any(int vote) const {
    return exchange(__any_sync(all_lanes, vote), 0, [](const Room<int>* spoken) {
      int found = 0;
      for (unsigned warp = 0; warp < warps; ++warp) found |= spoken[warp].get();
      return found;
    });
  }
  __WEFT_DEVICE int all(int vote) const { return !any(!vote); }

  // Lets `listen` read the values of lane `speaker` of each of the tile's warps.
  template <class Value, class Listen>
  static __WEFT_DEVICE Value exchange(Value value, unsigned speaker, Listen listen) {
    Room<Value>* spoken = slots<Value>();
    if (lane() == speaker) spoken[rank_in_block() / warpSize].put(value);
    sync();
    const Value heard = listen(spoken + rank_in_block() / threads * warps);
    sync();
    return heard;
  }

 private:
  static __WEFT_DEVICE unsigned* arrivals() {
    __shared__ unsigned counts[most_warps / warps];
    return &counts[rank_in_block() / threads];
  }

  template <class Value>
  static __WEFT_DEVICE Room<Value>* slots() {
    __shared__ Room<Value> rooms[most_warps];
    return rooms;
  }
};

}  // namespace __weft

namespace cooperative_groups {

template <unsigned threads, class Parent = void>
class thread_block_tile;

template <unsigned threads>
class thread_block_tile<threads, void> : public __weft::Tile<threads> {
  static_assert(threads > 0 && threads <= 1024 && (threads & (threads - 1)) == 0,
                "the size of a tile must be a power of two, up to 1024");

 public:
  template <class Parent>
  __WEFT_DEVICE thread_block_tile(const Parent& parent, __weft::Place place)
      : __weft::Tile<threads>(parent), place_(place) {}

  static __host__ __device__ constexpr unsigned num_threads() { return threads; }
  static __host__ __device__ constexpr unsigned size() { return threads; }
  static __WEFT_DEVICE unsigned thread_rank() { return __weft::rank_in_block() % threads; }
  __WEFT_DEVICE unsigned meta_group_rank() const { return place_.rank; }
  __WEFT_DEVICE unsigned meta_group_size() const { return place_.parts; }

 private:
  __weft::Place place_;
};

template <unsigned threads, class Parent>
class thread_block_tile : public thread_block_tile<threads, void> {
 public:
  __WEFT_DEVICE explicit thread_block_tile(const Parent& parent)
      : thread_block_tile<threads, void>(parent, {meta_group_rank(), meta_group_size()}) {}

  static __WEFT_DEVICE unsigned meta_group_rank() { return Parent::thread_rank() / threads; }
  static __WEFT_DEVICE unsigned meta_group_size() {
    return (Parent::size() + threads - 1) / threads;
  }
};

// Older GPUs need this for tiles of several warps. Weft has room of its own.
template <unsigned... limits>
struct block_tile_memory {};

template <unsigned... limits>
__WEFT_DEVICE thread_block this_thread_block(block_tile_memory<limits...>&) {
  return {};
}

}  // namespace cooperative_groups
