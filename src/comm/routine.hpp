#pragma once

#include <atomic>
#include <coroutine>
#include <exception>
#include <memory>

#include "comm/operation.hpp"

namespace weft::comm {

/// A coroutine that starts at once, and goes on in whichever thread ends what it waits for. It has
/// to catch its own exceptions.
struct Routine {
  struct promise_type {  // NOLINT(readability-identifier-naming)
    static Routine get_return_object() { return {}; }
    static std::suspend_never initial_suspend() { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    static void return_void() {}
    [[noreturn]] static void unhandled_exception() { std::terminate(); }
  };
};

/// Steps that run side by side. When all have ended, and the join itself is gone, its sequel gets
/// the first of their failures.
class Join {
 public:
  explicit Join(Sequel sequel) : state_(std::make_shared<State>()) {
    state_->sequel = std::move(sequel);
  }

  /// For one more step.
  [[nodiscard]] Sequel branch() const {
    return [state = state_](const std::exception_ptr& failure) mutable {
      if (failure && !state->has_failed.exchange(true)) {
        state->failure = failure;
      }
      state.reset();
    };
  }

 private:
  struct State {
    ~State() { sequel(failure); }

    Sequel sequel;
    std::atomic<bool> has_failed = false;
    std::exception_ptr failure;
  };

  std::shared_ptr<State> state_;
};

/// Awaits the step that `start(sequel)` starts, and throws its failure.
template <class Start>
class Step {
 public:
  explicit Step(Start start) : start_(std::move(start)) {}

  static bool await_ready() { return false; }

  bool await_suspend(std::coroutine_handle<> routine) {
    routine_ = routine;
    start_(Sequel([this](const std::exception_ptr& failure) {
      failure_ = failure;
      if (is_half_done_.exchange(true)) {
        routine_.resume();
      }
    }));
    return !is_half_done_.exchange(true);
  }

  void await_resume() const {
    if (failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  Start start_;
  std::coroutine_handle<> routine_;
  std::exception_ptr failure_;
  std::atomic<bool> is_half_done_ = false;  ///< Whichever side comes second goes on.
};

}  // namespace weft::comm
