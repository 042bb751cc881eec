#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "core/check/written_bytes.hpp"

namespace weft::check {

/// An allocation that kernels may be given, of exactly the size that was asked for.
struct Entry {
  std::span<std::byte> memory;
  std::atomic<bool> is_freed = false;
  std::unique_ptr<WrittenBytes> written;  ///< Null where that is not tracked.

  /// Such as "device memory of 400 bytes from cudaMalloc at app.cu:12", and where it was freed.
  [[nodiscard]] std::string describe() const;
};

/// The process's allocations, and those that it has freed lately. All functions are thread-safe.
class Ledger {
 public:
  static Ledger& instance();

  /// The entry that holds `address`. Failing that, the one in whose margin it lies, or null.
  [[nodiscard]] std::shared_ptr<Entry> find(const void* address) const;
};

}  // namespace weft::check
