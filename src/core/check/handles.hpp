#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "core/check/history.hpp"
#include "core/check/session.hpp"

namespace weft::check {

/// The buffers that the program holds, by whatever its API gives it. A handle that was released is
/// remembered until its value is used again. All functions are thread-safe, and each `call` is a
/// literal.
class Handles {
 public:
  static Handles& instance();

  void note_made(const void* handle, std::size_t bytes, const char* call);
  void note_retained(const void* handle);
  void note_released(const void* handle, const char* call);
  /// For a handle that the program cannot use again.
  void forget(const void* handle);

  /// These are for calls that the API is about to refuse.
  void report_bad_release(const void* handle, const char* call) const;
  void report_if_released(const void* handle, std::string detail = {}) const;
  void report_overrun(const void* handle, std::size_t offset, std::size_t bytes) const;

  [[nodiscard]] std::vector<std::shared_ptr<History>> histories() const;

 private:
  struct Held {
    std::shared_ptr<History> history;
    std::size_t references = 1;
  };

  [[nodiscard]] std::shared_ptr<History> find(const void* handle) const;

  mutable std::mutex mutex_;
  std::unordered_map<const void*, Held> held_;
};

}  // namespace weft::check
