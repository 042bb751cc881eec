#include "core/check/host_faults.hpp"

#include <fmt/core.h>

#include "base/config.hpp"
#include "core/check/ledger.hpp"

namespace weft::check {

// A graph's memory comes back with each launch, so only the commands know whether it is freed.
void note_free(const void* pointer, const char* call) {
  const std::shared_ptr<Entry> entry = Ledger::instance().find_guarded(pointer);
  if (entry && entry->history->kind() != Storage::graph && !entry->history->releaser()) {
    entry->history->note_release(CallSite::here(call));
  }
}

void report_bad_free(const void* pointer, const char* call, std::string reason) {
  const std::shared_ptr<Entry> entry = Ledger::instance().find(pointer);
  if (!entry) {
    return report_host_fault(Fault::invalid_free, call, nullptr, std::move(reason));
  }
  History& history = *entry->history;
  history.excuse();
  const bool is_again = entry->memory.data() == pointer && (entry->is_freed || history.releaser());
  report_host_fault(is_again ? Fault::double_free : Fault::invalid_free, call, &history,
                    is_again ? "" : std::move(reason));
}

void note_attempt_to_free(const void* pointer) {
  if (const std::shared_ptr<Entry> entry = Ledger::instance().find_guarded(pointer)) {
    entry->history->excuse();
  }
}

void inspect_transfer(const void* start, std::size_t bytes, const char* role) {
  const std::shared_ptr<Entry> entry = Ledger::instance().find(start);
  // What the host has lent may be only a part of what it has.
  if (bytes == 0 || !entry ||
      (entry->territory.empty() && entry->history->kind() != Storage::variable)) {
    return;
  }
  const bool is_freed =
      entry->history->releaser() || (entry->is_freed && entry->history->kind() != Storage::graph);
  if (is_freed) {
    entry->has_stale_copy = true;
  } else if (entry->holds(start, bytes)) {
    return;
  }
  report_host_fault(
      is_freed ? Fault::use_after_free : Fault::out_of_bounds, "copy or fill", entry->history.get(),
      fmt::format("{}: {} at offset {}", role, count_bytes(bytes), entry->offset_of(start)));
}

void report_host_fault(Fault fault, const char* call, const History* history, std::string detail) {
  if (!config().check.memory) {
    return;
  }
  Finding finding{fault, CallSite::here(call).resolve()};
  finding.detail = std::move(detail);
  if (history != nullptr) {
    finding.allocation = history->describe();
    if (const auto releaser = history->releaser(); releaser && fault == Fault::double_free) {
      finding.other = releaser->resolve();
    }
  }
  report(finding);
}

}  // namespace weft::check
