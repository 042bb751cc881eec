#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

/// The NVIDIA device's constants, each with its reason.
namespace weft::nvidia::tuning {

using namespace std::chrono_literals;

/// Eight warps: every architecture can fill a multiprocessor with such groups.
inline constexpr std::uint32_t default_group_items = 256;

/// A GPU has at most 32 hardware queues, so more streams would hardly run side by side.
inline constexpr std::size_t most_lanes = 128;

/// A stream that never runs dry gets an event this often, so that its finished tasks are freed.
inline constexpr std::uint64_t tasks_between_fences = 256;

/// The driver copies this much pageable memory into its command buffer, without waiting.
inline constexpr std::size_t largest_inline_copy = std::size_t{64} << 10;

/// A wide pattern is set word by word in this many bytes, and then doubled by copies.
inline constexpr std::size_t pattern_seed_bytes = std::size_t{64} << 10;

/// The driver gives the time between two events as a float, which at this distance still resolves
/// 60 ns.
inline constexpr std::chrono::seconds longest_measured_gap = 1s;

/// A thread that waits for the GPU polls for this long, and then sleeps. Waking it costs about a
/// nap, which by then is under one percent of its wait.
inline constexpr std::chrono::milliseconds patience_with_gpu = 20ms;
/// The same, while the GPU has nothing to do, and for the watcher.
inline constexpr std::chrono::microseconds brief_patience = 200us;
/// After this long a polling thread offers its core between polls, in case ranks share it.
inline constexpr std::chrono::microseconds time_before_yielding = 30us;

/// How often the watcher looks while something waits for the GPU, and while nothing does.
inline constexpr std::chrono::microseconds alert_nap = 50us;
inline constexpr std::chrono::milliseconds idle_nap = 1ms;
/// Empty looks before it sleeps for good, so that a host which launches and waits never wakes it.
inline constexpr unsigned naps_before_sleep = 100;

}  // namespace weft::nvidia::tuning
