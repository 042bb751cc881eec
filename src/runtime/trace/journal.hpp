#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <string>

#include "base/units.hpp"
#include "runtime/trace/journal_format.hpp"

namespace weft::trace {

/// Writes events straight into a mapped file, so they outlive the process however it ends. It keeps
/// no descriptor, since programs close those that they do not know.
class Journal {
 public:
  /// If no file can be made in `folder`, it tells the user, and drops all events.
  Journal(const std::string& folder, Size limit);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// From any thread. Once one event finds no room, it and all later ones are only counted.
  void append(const Event& event, std::int32_t thread) noexcept;

  /// Lets other nodes see all that has been written to a network's file system.
  void publish() const noexcept;

 private:
  void create(const std::string& folder);
  bool grow_to(std::size_t bytes) noexcept;
  [[nodiscard]] JournalHeader& header() const { return *reinterpret_cast<JournalHeader*>(start_); }

  std::string path_;
  std::size_t limit_;
  std::byte* start_ = nullptr;
  std::atomic<std::size_t> used_ = sizeof(JournalHeader);
  std::atomic<std::size_t> capacity_ = 0;
  std::atomic<bool> is_full_ = false;
  std::mutex growth_;
};

/// Names this node's monotonic clock, as in JournalHeader::boot.
std::string boot_identity();

}  // namespace weft::trace
