#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "core/task.hpp"

namespace weft::test {

/// Stands for a message: the event of a call, which the test ends.
class Errand final : public core::Event, public std::enable_shared_from_this<Errand> {
 public:
  Errand() : Event(core::Status::running) {}

  core::Call call() {
    return {.start = [self = shared_from_this()] { return self; }, .is_brief = true};
  }

  void succeed() { end(core::Outcome::succeeded); }
  void fail(const std::string& reason) {
    spread(std::make_exception_ptr(std::runtime_error(reason)));
    end(core::Outcome::failed);
  }

 private:
  void end(core::Outcome outcome) {
    core::ReadyTasks ready;
    conclude(outcome, ready);
    ready.start_all();
  }
};

inline core::Call failing_call(const std::string& reason) {
  const auto errand = std::make_shared<Errand>();
  errand->fail(reason);
  return errand->call();
}

}  // namespace weft::test
