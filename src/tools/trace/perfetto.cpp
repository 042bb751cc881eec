#include "tools/trace/perfetto.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/demangle.hpp"

namespace weft::trace {
namespace {

/// An arrow is tied to whichever slice holds its time, so a slice needs an inside.
constexpr Time shortest_slice = 3;
constexpr std::size_t bytes_between_writes = 1 << 20;

std::string quote(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string name_of_process(const JournalHeader& header) {
  return fmt::format("{}{} (process {} on {})",
                     header.ranks > 1 ? fmt::format("rank {}: ", header.rank) : "",
                     text_in(header.program), header.process, text_in(header.host));
}

std::string name_of_track(const CommandQueued& command) {
  return command.queue != 0 ? fmt::format("{} queue {}", text_in(command.device), command.queue)
                            : fmt::format("{} migrations", text_in(command.device));
}

}  // namespace

std::size_t PerfettoWriter::Lanes::place(Time start, Time end) {
  if (!end_of_first_ || *end_of_first_ <= start) {
    end_of_first_ = end;
    return 0;
  }
  std::size_t lane = ends_of_others_.size() + 1;
  if (auto later = ends_of_others_.lower_bound({start + 1, 0}); later != ends_of_others_.begin()) {
    lane = ends_of_others_.extract(--later).value().second;
  }
  ends_of_others_.emplace(end, lane);
  return lane;
}

PerfettoWriter::PerfettoWriter(Output output) : output_(std::move(output)) {
  fmt::format_to(fmt::appender(text_), R"({{"displayTimeUnit":"ns","traceEvents":[)");
}

void PerfettoWriter::begin_process(const JournalHeader& header, Time shift) {
  process_ = ++last_track_;
  main_thread_ = header.process;
  shift_ = shift;
  threads_.clear();
  lanes_.clear();
  begin_event("M", process_);
  fmt::format_to(fmt::appender(text_), R"(,"name":"process_name","args":{{"name":{}}}}})",
                 quote(name_of_process(header)));
}

void PerfettoWriter::add(const Slice& slice) {
  const Time start = slice.start;
  const Time end = std::max(slice.end, start + shortest_slice);
  const auto* const command = slice.as<CommandQueued>();
  const auto* const message = slice.as<MessageBegan>();
  const Track track = command   ? track_among(name_of_track(*command), start, end)
                      : message ? track_among("messages", start, end)
                                : track_of_thread(slice.thread);
  begin_event("X", track);
  write_time("ts", start + shift_);
  write_time("dur", end - start);
  fmt::format_to(fmt::appender(text_), FMT_COMPILE(R"(,"cat":"{}","name":{})"), slice.category(),
                 quoted_name(slice.name));
  write_arguments(slice);
  text_.push_back('}');

  // A GPU's clock may put a command a little before its enqueueing, and no arrow can go back.
  if (slice.enqueued && *slice.enqueued <= start) {
    write_flow("s", "enqueue", ++last_flow_, track_of_thread(slice.thread), *slice.enqueued);
    write_flow("f", "enqueue", last_flow_, track, start + 1);
  } else if (slice.flow != 0 && message->role == MessageBegan::Role::sends) {
    write_flow("s", "message", slice.flow, track, start + 1);
  } else if (slice.flow != 0) {
    write_arrival(slice.flow, track, start, end);
  }
  if (text_.size() >= bytes_between_writes) {
    output_({text_.data(), text_.size()});
    text_.clear();
  }
}

void PerfettoWriter::finish() {
  fmt::format_to(fmt::appender(text_), "\n]}}\n");
  output_({text_.data(), text_.size()});
}

PerfettoWriter::Track PerfettoWriter::track_of_thread(std::int32_t thread) {
  Track& track = threads_[thread];
  if (track == 0) {
    track = new_track(thread == main_thread_ ? "main thread" : fmt::format("thread {}", thread));
  }
  return track;
}

PerfettoWriter::Track PerfettoWriter::track_among(const std::string& name, Time start, Time end) {
  Lanes& lanes = lanes_[name];
  const std::size_t lane = lanes.place(start, end);
  if (lane == lanes.tracks.size()) {
    lanes.tracks.push_back(new_track(lane == 0 ? name : fmt::format("{} ({})", name, lane + 1)));
  }
  return lanes.tracks[lane];
}

PerfettoWriter::Track PerfettoWriter::new_track(std::string_view name) {
  begin_event("M", ++last_track_);
  fmt::format_to(fmt::appender(text_), R"(,"name":"thread_name","args":{{"name":{}}}}})",
                 quote(name));
  return last_track_;
}

const std::string& PerfettoWriter::quoted_name(std::string_view symbol) {
  const auto known = quoted_names_.find(symbol);
  return known != quoted_names_.end()
             ? known->second
             : quoted_names_.emplace(symbol, quote(demangle(symbol))).first->second;
}

void PerfettoWriter::write_arguments(const Slice& slice) {
  bool has_any = false;
  const auto argument = [&](std::string_view key) {
    return fmt::format_to(fmt::appender(text_), FMT_COMPILE(R"({}"{}":)"),
                          std::exchange(has_any, true) ? "," : R"(,"args":{)", key);
  };
  const auto number = [&](std::string_view key, auto value) {
    fmt::format_to(argument(key), FMT_COMPILE("{}"), value);
  };
  const auto word = [&](std::string_view key, std::string_view value) {
    fmt::format_to(argument(key), FMT_COMPILE(R"("{}")"), value);
  };
  const auto sides = [&](std::string_view key, const auto& value) {
    fmt::format_to(argument(key), FMT_COMPILE("[{},{},{}]"), value[0], value[1], value[2]);
  };
  if (const auto* built = slice.as<Built>()) {
    word("origin", word_for(built->origin));
  } else if (const auto* command = slice.as<CommandQueued>();
             command != nullptr && command->kind == CommandQueued::Kind::kernel) {
    sides("groups", command->groups);
    sides("group_shape", command->group_shape);
  } else if (const auto* message = slice.as<MessageBegan>()) {
    if (message->peer >= 0) {
      number("peer", message->peer);
    }
    if (message->label >= 0) {
      number("label", message->label);
    }
  }
  if (slice.bytes() > 0) {
    number("bytes", slice.bytes());
  }
  if (slice.ending != Ending::succeeded) {
    word("ending", slice.ending ? word_for(*slice.ending) : "unfinished");
  }
  if (has_any) {
    text_.push_back('}');
  }
}

/// Perfetto points an arrow at whichever slice starts later, and a receive often starts before its
/// send. So the arrow goes to a mark at the receive's end.
void PerfettoWriter::write_arrival(std::uint64_t flow, Track track, Time start, Time end) {
  if (end - start > shortest_slice) {
    begin_event("X", track);
    write_time("ts", end - shortest_slice + shift_);
    write_time("dur", shortest_slice);
    fmt::format_to(fmt::appender(text_), R"(,"cat":"flow","name":"arrival"}})");
  }
  write_flow("f", "message", flow, track, end - 1);
}

void PerfettoWriter::write_flow(std::string_view phase, std::string_view name, std::uint64_t id,
                                Track track, Time time) {
  begin_event(phase, track);
  write_time("ts", time + shift_);
  fmt::format_to(fmt::appender(text_), FMT_COMPILE(R"(,"cat":"flow","name":"{}","id":"{:#x}"{}}})"),
                 name, id, phase == "f" ? R"(,"bp":"e")" : "");
}

void PerfettoWriter::begin_event(std::string_view phase, Track track) {
  fmt::format_to(fmt::appender(text_), FMT_COMPILE(R"({}{{"ph":"{}","pid":{},"tid":{})"),
                 std::exchange(has_events_, true) ? ",\n" : "\n", phase, process_, track);
}

/// In microseconds.
void PerfettoWriter::write_time(std::string_view key, Time time) {
  const Time nanoseconds = std::max<Time>(time, 0);
  fmt::format_to(fmt::appender(text_), FMT_COMPILE(R"(,"{}":{}.{:03})"), key, nanoseconds / 1000,
                 nanoseconds % 1000);
}

}  // namespace weft::trace
