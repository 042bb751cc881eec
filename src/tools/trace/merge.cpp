#include "tools/trace/merge.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <set>
#include <utility>

#include "base/plural.hpp"
#include "tools/trace/clocks.hpp"
#include "tools/trace/journal_reader.hpp"
#include "tools/trace/summary.hpp"

namespace weft::trace {
namespace {

struct Process {
  JournalHeader header;
  std::string_view bytes;
  Time until = 0;
  Clocks::Node node = 0;
  Time first = std::numeric_limits<Time>::max();
  Time last = -1;

  [[nodiscard]] bool is_empty() const { return last < 0; }
  [[nodiscard]] std::string name() const {
    return header.ranks > 1 ? fmt::format("rank {}", header.rank)
                            : fmt::format("process {}", header.process);
  }
};

/// In the order of their ranks.
std::vector<Process> open_all(std::span<const JournalText> journals, std::optional<WallTime> end,
                              std::vector<std::string>& remarks) {
  std::vector<Process> processes;
  for (const auto& [name, bytes] : journals) {
    const std::optional<JournalHeader> header = read_header(bytes);
    if (!header) {
      remarks.push_back(
          fmt::format("'{}' is left out: it is damaged, or from another release of Weft", name));
      continue;
    }
    Process& process = processes.emplace_back(*header, bytes);
    if (end && header->dropped_events == 0) {
      process.until =
          std::chrono::nanoseconds(end->time_since_epoch()).count() - header->wall_clock_ahead;
    }
  }
  std::ranges::sort(processes, {}, [](const Process& each) {
    return std::pair<std::uint32_t, int>(each.header.rank, each.header.process);
  });
  return processes;
}

void remark_on(const Process& process, const Leftovers& leftovers,
               std::vector<std::string>& remarks) {
  const JournalHeader& header = process.header;
  if (leftovers.is_damaged) {
    remarks.push_back(
        fmt::format("the record of {} is damaged, so its timeline ends early", process.name()));
  } else if (header.dropped_events > 0) {
    remarks.push_back(fmt::format(
        "{} dropped its last {}: {}", process.name(), count_of(header.dropped_events, "event"),
        header.error != 0 ? fmt::format("its file could not grow: {}", std::strerror(header.error))
                          : "its file was full. Raise WEFT_TRACE_LIMIT to keep more"));
  } else if (leftovers.unstarted_commands > 0) {
    remarks.push_back(fmt::format("{} left {} in its queues", process.name(),
                                  count_of(leftovers.unstarted_commands, "command")));
  }
}

void remark_on_missing_ranks(std::span<const Process> processes,
                             std::vector<std::string>& remarks) {
  std::set<int> present;
  int ranks = 0;
  for (const Process& process : processes) {
    if (process.header.rank >= 0) {
      present.insert(process.header.rank);
      ranks = std::max(ranks, process.header.ranks);
    }
  }
  if (std::cmp_less(present.size(), ranks)) {
    remarks.push_back(fmt::format(
        "only {} of the {} ranks recorded anything. Those on other nodes need the variable "
        "WEFT_TRACE_DIR, and must share its folder",
        present.size(), ranks));
  }
}

}  // namespace

Report merge(std::span<const JournalText> journals, std::optional<WallTime> end,
             const PerfettoWriter::Output& output) {
  Report report;
  std::vector<Process> processes = open_all(journals, end, report.remarks);

  Clocks clocks;
  for (Process& process : processes) {
    process.node = clocks.node_of(process.header);
  }
  for (Process& process : processes) {
    const Leftovers leftovers = read_slices(process.bytes, process.until, [&](const Slice& slice) {
      process.first = std::min(process.first, slice.start);
      process.last = std::max(process.last, slice.end);
      clocks.note(process.node, slice);
    });
    remark_on(process, leftovers, report.remarks);
  }
  clocks.settle();
  if (clocks.nodes() > 1) {
    report.remarks.push_back(clocks.describe());
  }
  std::erase_if(processes, [](const Process& process) { return process.is_empty(); });
  remark_on_missing_ranks(processes, report.remarks);

  Time origin = std::numeric_limits<Time>::max();
  for (const Process& process : processes) {
    origin = std::min(origin, process.first + clocks.shift_of(process.node));
  }
  PerfettoWriter writer(output);
  Summary summary;
  for (const Process& process : processes) {
    const Time shift = clocks.shift_of(process.node) - origin;
    report.span = std::max(report.span, process.last + shift);
    writer.begin_process(process.header, shift);
    read_slices(process.bytes, process.until, [&](const Slice& slice) {
      writer.add(slice);
      summary.add(slice);
      ++report.slices;
    });
  }
  writer.finish();
  report.processes = processes.size();
  report.table = summary.table();
  return report;
}

}  // namespace weft::trace
