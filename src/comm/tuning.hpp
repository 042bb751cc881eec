#pragma once

#include <chrono>
#include <cstddef>

/// The numbers behind waiting and the protocols, each with its reason.
namespace weft::comm::tuning {

/// How long a waiting thread polls in vain before it sleeps: about twice the cost of a sleep and a
/// wake-up in a virtual machine.
inline constexpr std::chrono::microseconds spin_time{100};
/// The same for the background thread, which takes its core from the application.
inline constexpr std::chrono::microseconds background_spin_time{20};

/// A polling thread offers its core this often, in case its peer is waiting for that very core. An
/// answer through shared memory comes sooner. While nobody takes the offer, which shows in how soon
/// it returns, the interval grows past the time of an answer over TCP.
inline constexpr std::chrono::microseconds shortest_yield_interval{4};
inline constexpr std::chrono::microseconds longest_yield_interval{32};
inline constexpr std::chrono::microseconds idle_yield{3};
/// A yield that takes this long has gone to a thread that computes, and each further one would cost
/// a time slice, whereas a sleeper gets its core back at once. So for a while threads hardly poll.
inline constexpr std::chrono::microseconds slow_yield{500};
inline constexpr std::chrono::milliseconds crowded_time{50};

/// The background thread stays out of the way for as long as others poll this often. Each of its
/// looks takes some 20 us from them, so it looks less often while it mostly finds them waiting.
inline constexpr std::chrono::milliseconds shortest_standby{1};
inline constexpr std::chrono::milliseconds longest_standby{8};

/// A wait for a neighbour's notice looks for it this long before it gets in line, which costs about
/// as much.
inline constexpr std::chrono::nanoseconds notice_patience{400};

/// For sources that cannot wake a thread. Each nap is a quarter of the time since the last event,
/// within these bounds, so it adds little to a wait and an idle rank uses well under 1% of a core.
inline constexpr std::chrono::microseconds shortest_nap{20};
inline constexpr std::chrono::milliseconds longest_nap{4};

/// Up to this size, two copies through a neighbour's pigeonholes take a lone message no longer than
/// one by the kernel, and a flood less.
inline constexpr std::size_t most_pigeonholed_bytes = std::size_t{128} << 10;
inline constexpr std::size_t pigeonhole_bytes = std::size_t{64} << 10;
/// Between cores that share no cache, a longer body would be slower through their caches than by
/// the kernel. Going through memory takes half as long there, and half again as long elsewhere.
inline constexpr std::size_t most_cached_body_bytes = std::size_t{16} << 10;

/// A longer body waits until its receiver says how to cut it. That takes one more round trip,
/// which is a few per cent of the time for this many bytes.
inline constexpr std::size_t most_uncut_bytes = std::size_t{2} << 20;
/// The pieces in which device memory is staged, and how many of them are under way: one being
/// copied out, one on the wire, and one being copied in.
inline constexpr std::size_t staged_fragment_bytes = std::size_t{1} << 20;
inline constexpr unsigned fragments_in_flight = 3;

/// A read that takes only part of a write has to hold the rest, so writes are cut to this size.
inline constexpr std::size_t most_stream_piece_bytes = std::size_t{2} << 20;

/// From this size on, an all-reduce shares out the arithmetic, which takes twice the messages.
inline constexpr std::size_t least_split_reduction_bytes = std::size_t{32} << 10;

/// A silent peer is pinged this many times within the deadline, and lost at most one interval late.
inline constexpr unsigned pings_per_deadline = 8;
/// Closing a connection waits this long for the peer to take the sends that are pending.
inline constexpr std::chrono::seconds connection_linger{5};

}  // namespace weft::comm::tuning
