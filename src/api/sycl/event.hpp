#pragma once

#include "api/sycl/late_errors.hpp"
#include "api/sycl/native_handle.hpp"
#include "core/task.hpp"

namespace weft::sycl {

/// The end of a command group. Two objects are the same event if they have the same `end`.
class Event final : public Object {
 public:
  Answer ask(std::string_view name, Object* other) override;
  void wait() const;
  void require_not_recorded() const;

  std::shared_ptr<core::Event> end;  ///< Null for an event that was complete from the start.
  /// Its first and last commands, if the queue keeps times.
  std::shared_ptr<core::Task> first, last;
  std::optional<core::NodeName> node;  ///< In place of `end`, if the group went into a graph.
  Ref<LateErrors> errors;
  std::vector<std::weak_ptr<core::Event>> waits_for;

 private:
  [[nodiscard]] info::event_command_status status() const;
  [[nodiscard]] std::vector<Ref<Event>> wait_list() const;
  [[nodiscard]] std::int64_t time_of(const core::Task* task, core::Status status) const;

  NativeHandle native_;
};

}  // namespace weft::sycl
