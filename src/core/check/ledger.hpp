#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <map>
#include <memory>
#include <shared_mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/check/history.hpp"
#include "core/check/written_bytes.hpp"

namespace weft::check {

/// An allocation that kernels may be given, of exactly the size that was asked for.
struct Entry {
  std::span<std::byte> memory;
  std::atomic<bool> is_freed = false;     ///< In the order of the commands that may use it.
  std::unique_ptr<WrittenBytes> written;  ///< Null where that is not tracked.
  std::span<std::byte> territory;         ///< With its margins. Empty if the memory is on loan.
  std::shared_ptr<History> history;
  std::chrono::steady_clock::time_point born = std::chrono::steady_clock::now();
  std::atomic<bool> is_open_to_host = false;  ///< Although it is device memory.
  std::atomic<bool> has_stale_copy = false;   ///< One was reported when it was enqueued.

  /// Such as "device memory of 400 bytes from cudaMalloc at app.cu:12", and where it was freed.
  [[nodiscard]] std::string describe() const { return history->describe(); }

  [[nodiscard]] bool is_for_devices() const { return check::is_for_devices(history->kind()); }

  /// Negative before the start.
  [[nodiscard]] std::ptrdiff_t offset_of(const void* address) const {
    return static_cast<std::ptrdiff_t>(reinterpret_cast<std::uintptr_t>(address) -
                                       reinterpret_cast<std::uintptr_t>(memory.data()));
  }
  [[nodiscard]] bool holds(const void* address, std::size_t bytes = 1) const {
    const auto offset = static_cast<std::size_t>(offset_of(address));
    return offset <= memory.size() && bytes <= memory.size() - offset;
  }
};

/// The process's allocations, and those that it has freed lately. All functions are thread-safe.
class Ledger {
 public:
  static Ledger& instance();

  /// The entry that holds `address`. Failing that, the one in whose margin it lies, or null.
  [[nodiscard]] std::shared_ptr<Entry> find(const void* address) const;
  /// The same, among those that have a territory.
  [[nodiscard]] std::shared_ptr<Entry> find_guarded(const void* address) const;
  [[nodiscard]] std::vector<std::shared_ptr<Entry>> all_guarded() const;

  /// For an entry with a territory, which overlaps no other.
  void add(std::shared_ptr<Entry> entry);
  void remove(const Entry& entry);

  /// For memory that comes from elsewhere, and may overlap any other. `lender` is only a key.
  void lend(const void* lender, std::span<std::byte> memory, std::shared_ptr<History> history);
  /// Ends all the loans of `lender`.
  void recall(const void* lender);

 private:
  using Loans = std::multimap<const void*, std::shared_ptr<Entry>>;

  [[nodiscard]] std::shared_ptr<Entry> find_loan(const void* address) const;

  mutable std::shared_mutex mutex_;
  std::map<const void*, std::shared_ptr<Entry>> guarded_;  ///< By the start of the territory.
  Loans loans_;                                            ///< By the start of the memory.
  std::unordered_multimap<const void*, Loans::iterator> loans_by_lender_;
  std::size_t largest_loan_ = 0;
};

}  // namespace weft::check
