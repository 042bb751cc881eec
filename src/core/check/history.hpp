#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>

#include "core/check/call_site.hpp"

namespace weft::check {

/// What memory is to the program.
enum class Storage : std::uint8_t {
  device,
  graph,  ///< Device memory that a graph allocates and frees each time it runs.
  managed,
  pinned,
  buffer,
  kernel_heap,
  scratch,  ///< Weft's own, for its kernels.
  variable,
  registered,
  imported,
  mapped,
};

/// Whether the host must keep out of it.
constexpr bool is_for_devices(Storage kind) {
  return kind == Storage::device || kind == Storage::graph;
}

/// Who made an allocation or a buffer, and who gave it up. Thread-safe.
class History {
 public:
  History(Storage kind, std::size_t bytes, CallSite maker);

  [[nodiscard]] Storage kind() const { return kind_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] const CallSite& maker() const { return maker_; }

  /// The program has let go, although commands that it enqueued earlier may still use the memory.
  void note_release(CallSite releaser);
  [[nodiscard]] std::optional<CallSite> releaser() const;

  /// For what the program need not free, or has tried to.
  void excuse() { is_excused_ = true; }
  /// Whether this very process made it, and has still to free it.
  [[nodiscard]] bool is_outstanding() const;

  /// Such as "device memory of 400 bytes from cudaMalloc at app.cu:12", and where it was freed.
  [[nodiscard]] std::string describe() const;

 private:
  Storage kind_;
  std::size_t bytes_;
  CallSite maker_;
  std::uint32_t generation_;
  std::atomic<bool> is_excused_ = false;
  mutable std::mutex mutex_;
  std::optional<CallSite> releaser_;
};

/// Such as "1 byte" or "400 bytes".
std::string count_bytes(std::uint64_t bytes);

}  // namespace weft::check
