#pragma once

#include <cstdint>
#include <memory>

#include "core/command.hpp"
#include "core/shared_pages.hpp"

namespace weft::cuda {

/// The state of an event that several processes hold: how often it has been recorded, and which of
/// those records was the latest to be reached.
class SharedEvent : public std::enable_shared_from_this<SharedEvent> {
 public:
  SharedEvent();
  explicit SharedEvent(const core::SharedPages::Name& name) : pages_(name) {}

  [[nodiscard]] const core::SharedPages::Name& name() const { return pages_.name(); }

  /// Makes the event incomplete until the returned command has run.
  core::Call record();
  /// A command that ends when the last record so far is reached.
  core::Call await();

  [[nodiscard]] bool is_complete() const;
  void wait() const;

 private:
  struct Counters;

  [[nodiscard]] Counters& counters() const;
  [[nodiscard]] bool is_over(std::uint32_t record) const;
  void wait_for(std::uint32_t record) const;

  core::SharedPages pages_;
};

}  // namespace weft::cuda
