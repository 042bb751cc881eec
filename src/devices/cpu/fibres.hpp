#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "devices/cpu/meetings.hpp"
#include "image/cpu_abi.hpp"

namespace weft::cpu {

/// Runs a group with each work-item on a fibre, so that any may wait anywhere for any other.
///
/// All fibres use one stack, and the little of it that a waiting one holds is copied aside. So each
/// has as much stack as a thread, and a group needs no mapping for each of its thousand work-items.
/// As on a GPU, a work-item cannot reach another's private memory.
class Fibres {
 public:
  /// Why `run` has returned.
  enum class Stop : std::uint8_t {
    finished,
    grid_barrier,  ///< The group goes on past it in the next call.
    spinning,      ///< Every warp that can run has a work-item that polls.
  };

  Fibres(image::CpuExchange& exchange, const image::GroupShape& shape, std::span<std::byte> stack);

  void start_group(image::CpuFibre fibre);
  Stop run();

 private:
  /// A living lane is ready, at a meeting of its warp, or else at a barrier.
  struct Warp {
    unsigned first = 0;
    Lanes living = 0;
    Lanes ready = 0;
    Lanes meeting = 0;
  };

  /// Runs each ready lane until it waits. Returns false if none was ready, or one has yielded.
  bool advance(Warp& warp);
  /// A return after a swap of stacks is mispredicted.
  [[gnu::always_inline]] inline image::Meeting resume(unsigned item);
  bool release_complete_parties(Warp& warp);
  void release_earliest_party(Warp& warp, Lanes candidates);
  void release(Warp& warp, Lanes party);
  /// Returns whether it is one for the whole grid.
  bool release_barrier();

  image::CpuExchange& exchange_;
  image::GroupShape shape_;
  std::byte* top_;
  image::CpuFibre fibre_ = nullptr;
  std::vector<Warp> warps_;
  std::vector<std::vector<std::byte>> stacks_;  ///< Empty for a work-item that is yet to start.
};

}  // namespace weft::cpu
