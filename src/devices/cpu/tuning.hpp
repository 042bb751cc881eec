#pragma once

#include <chrono>
#include <cstdint>

/// The numbers behind the CPU device's scheduling, each with its reason.
namespace weft::cpu::tuning {

using Nanoseconds = std::chrono::duration<double, std::nano>;

/// The least work worth a thread. Waking one costs the waker about this much, and even a spinning
/// one must pull the job and its data into another cache.
inline constexpr Nanoseconds work_per_thread = std::chrono::microseconds(3);

/// The least work in a chunk, as claiming one moves a cache line between cores (about 100 ns).
inline constexpr Nanoseconds work_per_chunk = std::chrono::microseconds(2);

/// No chunk is more than this fraction of a thread's share. Larger ones stream better, but leave
/// one thread with all the work of a kernel whose groups differ widely.
inline constexpr std::uint64_t chunks_per_thread = 8;

/// Once a program uses priorities, work that may have to give way gets chunks no longer than this,
/// or, if its speed is unknown, so many of them for each thread.
inline constexpr Nanoseconds time_to_give_way = std::chrono::microseconds(200);
inline constexpr std::uint64_t chunks_to_give_way = 256;

/// A grid of up to this many work-items that strides over its data gives each thread one chunk. A
/// smaller one would be only a few kilobytes of each array, too little for the prefetchers.
inline constexpr std::uint64_t most_items_shared_evenly = 1 << 17;

/// A step of a graph that seemed brief and took this long goes through the pool from then on, where
/// other threads can join in. It is over one tick of the coarse clock, which is the one that is
/// cheap enough to read at every step.
inline constexpr std::chrono::milliseconds longest_brief_step{5};

/// A group that has polled for this long may be waiting for one that has no thread yet, so it
/// starts one. A GPU holds up to so many groups on each of its processors, and programs count on
/// that.
inline constexpr std::chrono::microseconds stall_time{2000};
inline constexpr unsigned resident_groups_per_thread = 64;

/// How long a thread looks for more work before it sleeps: about twice the cost of a sleep and a
/// wake-up in a virtual machine.
inline constexpr std::chrono::microseconds spin_time{100};

/// A thread that polls in vain offers its core this often, as the peer may be waiting for it. That
/// is longer than a round trip over TCP, because a busy process would keep the core for a whole
/// time slice. Where ranks outnumber cores, it does so after every poll.
inline constexpr std::chrono::microseconds time_between_yields{40};

/// How often one sleeping worker checks on work that was left for a host thread.
inline constexpr std::chrono::microseconds watch_interval{1000};

/// How many checks it makes after the last job, so that the next one need not wake it.
inline constexpr unsigned quiet_checks = 8;

/// A host that flushes this often with no new work is polling. It will not help, so a worker
/// takes its place.
inline constexpr unsigned flushes_of_a_poller = 32;

/// Threads that one call wakes or starts. They wake the rest, so no caller pays for all.
inline constexpr unsigned wakes_per_call = 4;

/// What one core copies or fills in a nanosecond, out of its caches.
inline constexpr double bytes_per_nanosecond = 16;

/// A copy or a fill bypasses the caches from this size, if its rows are long enough to repay a
/// fence. On Zen 5 that takes a copy from 19 to 26 GB/s for each core, and a fill from 25 to
/// over 60.
inline constexpr std::size_t least_streamed_bytes = std::size_t{32} << 20;
inline constexpr std::size_t shortest_streamed_row = std::size_t{32} << 10;

/// Programs take a kernel's preferred multiple for their group size, and even one that is not
/// vectorised should share the cost of starting a group among a few work-items.
inline constexpr std::uint32_t least_group_multiple = 4;

/// Scratch memory that a thread keeps for good, and the checks for which it keeps more than that.
inline constexpr std::size_t kept_scratch_bytes = std::size_t{4} << 20;
inline constexpr unsigned large_scratch_checks = 50;

/// One in so many launches that seem brief is timed, since the clock costs as much as they do. It
/// is prime so that it does not fall into step with a program's own cycle.
inline constexpr unsigned brief_launches_per_timing = 7;

}  // namespace weft::cpu::tuning
