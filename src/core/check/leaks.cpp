#include "core/check/leaks.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <map>

#include "base/log.hpp"
#include "core/check/handles.hpp"
#include "core/check/ledger.hpp"

namespace weft::check {
namespace {

std::atomic<pid_t> debtor = 0;

struct Heap {
  void add(const Heap& more) {
    first = first ? first : more.first;
    count += more.count;
    bytes += more.bytes;
  }

  std::shared_ptr<History> first;
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
};

/// A buffer is judged by its handle, since commands and views hold on to its storage.
bool is_the_programs(Storage kind) {
  return kind != Storage::buffer && kind != Storage::scratch && kind != Storage::variable;
}

/// Stacks are compared first, since finding a line is slow.
std::map<CallSite, Heap> leaks_by_stack() {
  std::vector<std::shared_ptr<History>> candidates = Handles::instance().histories();
  for (const std::shared_ptr<Entry>& entry : Ledger::instance().all_guarded()) {
    if (!entry->is_freed && is_the_programs(entry->history->kind())) {
      candidates.push_back(entry->history);
    }
  }
  std::map<CallSite, Heap> heaps;
  for (const std::shared_ptr<History>& history : candidates) {
    if (history->is_outstanding()) {
      heaps[history->maker()].add({history, 1, history->bytes()});
    }
  }
  return heaps;
}

}  // namespace

void expect_leaks() { debtor = getpid(); }

void report_leaks() noexcept try {
  if (debtor != getpid()) {
    return;
  }
  std::map<std::string, Heap> by_line;
  for (const auto& [site, heap] : leaks_by_stack()) {
    by_line[key_of({Fault::leak, site.resolve()})].add(heap);
  }
  for (const auto& [key, heap] : by_line) {
    report({.fault = Fault::leak,
            .deed = heap.first->maker().resolve(),
            .allocation = heap.first->describe(),
            .detail = heap.count == 1 ? "it was never freed"
                                      : fmt::format("{} from here were never freed, with {} in all",
                                                    heap.count, count_bytes(heap.bytes)),
            .count = heap.count});
  }
} catch (const std::exception& error) {
  tell_user(error.what());
}

}  // namespace weft::check
