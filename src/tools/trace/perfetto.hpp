#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "runtime/trace/journal_format.hpp"
#include "tools/trace/slices.hpp"

namespace weft::trace {

/// Writes slices in the JSON of the Trace Event Format, a line for each.
///
/// That has only processes and threads, so a queue is a thread too, and all are numbered afresh:
/// the system's numbers can recur between nodes.
class PerfettoWriter {
 public:
  using Output = std::function<void(std::string_view)>;

  explicit PerfettoWriter(Output output);

  /// `shift` takes the process's times to the timeline's, which must not be negative.
  void begin_process(const JournalHeader& header, Time shift);
  void add(const Slice& slice);
  void finish();

 private:
  using Track = std::uint32_t;

  /// Slices that overlap without nesting cannot share a track, so each goes to a free one of these.
  class Lanes {
   public:
    /// Counts from 0. Slices must come roughly in the order of their ends.
    std::size_t place(Time start, Time end);

    std::vector<Track> tracks;

   private:
    std::optional<Time> end_of_first_;
    std::set<std::pair<Time, std::size_t>> ends_of_others_;
  };

  Track track_of_thread(std::int32_t thread);
  Track track_among(const std::string& name, Time start, Time end);
  Track new_track(std::string_view name);
  const std::string& quoted_name(std::string_view symbol);

  void write_arguments(const Slice& slice);
  void write_arrival(std::uint64_t flow, Track track, Time start, Time end);
  void write_flow(std::string_view phase, std::string_view name, std::uint64_t id, Track track,
                  Time time);
  void begin_event(std::string_view phase, Track track);
  void write_time(std::string_view key, Time time);

  Output output_;
  fmt::memory_buffer text_;
  bool has_events_ = false;
  Track last_track_ = 0;
  std::uint64_t last_flow_ = 0;
  std::map<std::string, std::string, std::less<>> quoted_names_;

  // These are of the current process.
  Track process_ = 0;
  std::int32_t main_thread_ = 0;
  Time shift_ = 0;
  std::unordered_map<std::int32_t, Track> threads_;
  std::unordered_map<std::string, Lanes> lanes_;
};

}  // namespace weft::trace
