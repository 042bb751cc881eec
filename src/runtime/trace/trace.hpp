#pragma once

#include <atomic>

/// What every API's boundary needs of tracing. While that is off, a hook is a load and a branch.
namespace weft::trace {
namespace detail {

/// True at first, until `decide` has looked at the settings.
extern std::atomic<bool> may_be_on;
bool decide() noexcept;

/// Returns whether `end_call` is due.
bool begin_call(const char* name) noexcept;
void end_call() noexcept;

}  // namespace detail

inline bool is_on() noexcept {
  return __builtin_expect(detail::may_be_on.load(std::memory_order_relaxed), false) &&
         detail::decide();
}

/// The time that a thread spends in an API. Calls made inside another call are not recorded.
class CallScope {
 public:
  explicit CallScope(const char* name) noexcept
      : is_recorded_(is_on() && detail::begin_call(name)) {}
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() {
    if (is_recorded_) [[unlikely]] {
      detail::end_call();
    }
  }

 private:
  bool is_recorded_;
};

}  // namespace weft::trace
