#include "core/check/guarded_memory.hpp"

#include <algorithm>
#include <deque>

#include "base/config.hpp"
#include "base/error.hpp"
#include "base/round_up.hpp"
#include "core/check/finding_file.hpp"
#include "core/check/host_access.hpp"
#include "core/check/leaks.hpp"
#include "core/check/ledger.hpp"
#include "core/check/pages.hpp"
#include "core/device_key.hpp"
#include "core/fork.hpp"
#include "core/host_heap.hpp"

namespace weft::check {
namespace {

using core::HostHeap;

/// A wide margin is as large as its block, within these bounds.
constexpr std::size_t least_wide_margin = mebibytes(1).bytes;
constexpr std::size_t most_margin = mebibytes(256).bytes;
/// Each takes a page, a page table and up to four of a process's 65,530 mappings. While so many
/// are live, further blocks get margins of half their size.
constexpr std::size_t most_wide_blocks = 4096;

/// Their pages go back to the system, so it is addresses and mappings that these bound.
constexpr std::size_t most_quarantined_blocks = 2048;
constexpr std::size_t most_quarantined_bytes = gibibytes(32).bytes;

/// Poison takes up pages that the program might never have touched.
constexpr std::size_t most_tracked_block_bytes = mebibytes(256).bytes;
constexpr std::size_t most_tracked_bytes = gibibytes(2).bytes;

std::atomic<std::size_t> wide_blocks = 0;
std::atomic<std::size_t> tracked_bytes = 0;

struct Guarded {
  Guarded() = default;
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;
  ~Guarded() { Ledger::instance().remove(*entry); }

  core::Allocation storage;
  std::shared_ptr<Entry> entry = std::make_shared<Entry>();
  bool is_wide = false;
};

class Quarantine {
 public:
  static Quarantine& instance() {
    static auto* const quarantine = new Quarantine;
    return *quarantine;
  }

  void add(std::shared_ptr<Guarded> block) {
    std::vector<std::shared_ptr<Guarded>> served;  // They are unmapped outside the lock.
    const std::scoped_lock hold(lock_);
    bytes_ += block->entry->territory.size();
    blocks_.push_back(std::move(block));
    while (blocks_.size() > most_quarantined_blocks || bytes_ > most_quarantined_bytes) {
      bytes_ -= blocks_.front()->entry->territory.size();
      served.push_back(std::move(blocks_.front()));
      blocks_.pop_front();
    }
  }

  void empty() {
    std::deque<std::shared_ptr<Guarded>> served;
    const std::scoped_lock hold(lock_);
    served.swap(blocks_);
    bytes_ = 0;
  }

 private:
  core::SpinLock lock_;
  core::ForkGuard guard_{lock_};
  std::deque<std::shared_ptr<Guarded>> blocks_;
  std::size_t bytes_ = 0;
};

/// Device memory has its pages to itself, for the key and so that it can be shared in place.
HostHeap& heap_for(Storage kind) {
  static auto* const for_devices = new HostHeap(HostHeap::Users::devices, core::page_bytes());
  static auto* const for_all = new HostHeap(HostHeap::Users::all);
  return is_for_devices(kind) ? *for_devices : *for_all;
}

void place_widely(Guarded& block, Storage kind, std::size_t room) {
  const std::size_t margin =
      round_up(std::clamp(room, least_wide_margin, most_margin), HostHeap::alignment);
  block.storage = heap_for(kind).allocate_apart(room, margin);
  block.entry->memory = {block.storage.get(), room};
  block.entry->territory = {block.storage.get() - margin, room + (2 * margin)};
  block.is_wide = true;
  ++wide_blocks;
}

void place_narrowly(Guarded& block, Storage kind, std::size_t room) {
  const std::size_t margin = round_up(std::min((room / 2) + 1, most_margin), HostHeap::alignment);
  const std::size_t total =
      round_up(room + (2 * margin), is_for_devices(kind) ? core::page_bytes() : 1);
  block.storage = heap_for(kind).allocate(total);
  block.entry->territory = {block.storage.get(), total};
  block.entry->memory = block.entry->territory.subspan(margin, room);
}

void place(Guarded& block, Storage kind, std::size_t room) {
  try {
    // Kernels allocate a little for each of many work-items.
    const bool is_wide = kind != Storage::kernel_heap && wide_blocks < most_wide_blocks;
    (is_wide ? place_widely : place_narrowly)(block, kind, room);
  } catch (const Error&) {
    Quarantine::instance().empty();
    place_narrowly(block, kind, room);
  }
}

/// The host writes to the other kinds unseen, and programs count on managed memory being zero.
bool is_worth_tracking(Storage kind, std::size_t bytes) {
  return config().check.uninitialised &&
         (is_for_devices(kind) || kind == Storage::buffer || kind == Storage::kernel_heap) &&
         bytes <= most_tracked_block_bytes && tracked_bytes + bytes <= most_tracked_bytes;
}

void retire(std::shared_ptr<Guarded> block) {
  Entry& entry = *block->entry;
  entry.is_freed = true;
  if (entry.written) {
    entry.written->mark(0, entry.memory.size());  // Which gives up the marks' pages.
    tracked_bytes -= entry.memory.size();
  }
  discard_pages_in(entry.territory);
  if (block->is_wide || entry.is_for_devices()) {
    shut_host_out(entry.territory);
  }
  wide_blocks -= block->is_wide ? 1 : 0;
  Quarantine::instance().add(std::move(block));
}

}  // namespace

core::Allocation allocate(std::shared_ptr<History> history, std::size_t alignment) {
  const std::size_t bytes = history->bytes();
  const Storage kind = history->kind();
  if (bytes > SIZE_MAX / 4) {
    core::fail_to_allocate(bytes);
  }
  note_presence();
  expect_leaks();
  auto block = std::make_shared<Guarded>();
  Entry& entry = *block->entry;
  std::size_t room = bytes + (alignment > HostHeap::alignment ? alignment : 0);
  place(*block, kind, room);
  void* start = entry.memory.data();
  std::align(alignment, bytes, start, room);
  entry.memory = {static_cast<std::byte*>(start), bytes};
  entry.history = std::move(history);
  if (is_worth_tracking(kind, bytes)) {
    const core::DeviceKey key;
    entry.written = std::make_unique<WrittenBytes>(entry.memory);
    tracked_bytes += bytes;
  }
  Ledger::instance().add(block->entry);
  return {entry.memory.data(),
          [block = std::move(block)](std::byte*) mutable { retire(std::move(block)); }};
}

core::Allocation allocate(Storage kind, std::size_t bytes, const char* call,
                          std::size_t alignment) {
  return allocate(std::make_shared<History>(kind, bytes, CallSite::here(call)), alignment);
}

void lend(const void* lender, std::span<const std::byte> memory, Storage kind) {
  // Where a program was first used says nothing of its variables.
  CallSite site = kind == Storage::variable ? CallSite() : CallSite::here("");
  Ledger::instance().lend(lender, {const_cast<std::byte*>(memory.data()), memory.size()},
                          std::make_shared<History>(kind, memory.size(), std::move(site)));
}

void recall(const void* lender) { Ledger::instance().recall(lender); }

void mark_freed(const void* start) {
  if (const std::shared_ptr<Entry> entry = Ledger::instance().find_guarded(start)) {
    entry->is_freed = true;
  }
}

void mark_allocated(const void* start) {
  if (const std::shared_ptr<Entry> entry = Ledger::instance().find_guarded(start)) {
    if (entry->written) {
      const core::DeviceKey key;
      entry->written->reset();
    }
    entry->is_freed = false;
  }
}

void mark_written(const void* start, std::size_t bytes) {
  const std::shared_ptr<Entry> entry = Ledger::instance().find_guarded(start);
  if (entry && entry->written && entry->holds(start, bytes)) {
    entry->written->mark(entry->offset_of(start), bytes);
  }
}

}  // namespace weft::check
