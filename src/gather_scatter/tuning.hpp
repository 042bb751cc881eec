#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// The numbers behind gather-scatter, each with its reason.
namespace weft::gs::tuning {

/// The rows of a table are sorted by shape only within so many points, whose values then stay in
/// the first cache while one shape after another visits them.
inline constexpr std::uint32_t tile_points = 2048;
/// A tile is made of stretches of so many points, which is an element of order 7.
inline constexpr std::uint32_t stretch_points = 512;
/// Leaving the order of memory loses the hardware's prefetching, so the stretches that share ids
/// must come this many times closer.
inline constexpr std::uint64_t least_gain_of_tour = 2;
/// As `tile_points`, for the ids that are shared with other ranks, whose points lie far apart
/// anyway.
inline constexpr std::uint32_t tile_shared_ids = 1024;

/// Neighbouring rows of the interior make one, of up to a cache line of doubles.
inline constexpr std::uint32_t widest_row = 8;
/// Rows are read together and then written together, with about as many indices as fit registers.
/// That saves a twentieth.
inline constexpr std::size_t indices_together = 8;

/// The values of an interior with this many touches are mostly not in the near caches. Fetching
/// those that are so many indices or rows ahead then saves a third. It costs a smaller one a fifth.
inline constexpr std::uint64_t least_touches_to_prefetch = 600'000;
inline constexpr std::size_t prefetch_distance = 512;
inline constexpr std::size_t prefetched_halo_rows = 32;
/// Of a slab that has landed, which is in another core's cache. The hardware follows on from there.
inline constexpr std::size_t prefetched_slab_bytes = 4096;

/// The room for one id's fields in a round: six doubles, as for a symmetric tensor. A call with
/// more takes several rounds. Room that is never used takes no memory.
inline constexpr std::size_t most_slot_bytes = 48;

/// What it takes to read or write one value, and to make one put over a network.
inline constexpr std::chrono::duration<double, std::nano> time_of_touch{0.4};
inline constexpr std::chrono::microseconds time_of_put{2};
/// Less work than this is over before other threads have fetched their share of its values.
inline constexpr std::chrono::microseconds least_shared_work{30};

/// Staging is measured only where it saves some rank half its puts, and at least this many.
inline constexpr std::size_t least_neighbours_to_stage = 8;
/// Past this many, merely connecting to them all would take longer than staging can lose.
inline constexpr std::size_t most_direct_neighbours = 1024;
/// Each method is timed for so many rounds, after as many to warm it up.
inline constexpr int timed_rounds = 6;

}  // namespace weft::gs::tuning
