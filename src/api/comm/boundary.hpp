#pragma once

#include <string>
#include <weft/comm/abi.hpp>

#include "comm/error.hpp"
#include "comm/progress.hpp"
#include "runtime/trace/trace.hpp"

/// Inside an entry point, errors are exceptions. Here they become the C ABI's results.
namespace weft::comm {

/// The result lasts until the thread's next call of this.
abi::Result report(const std::exception_ptr& exception) noexcept;

template <class Body>
abi::Result boundary(Body body, const char* entry = __builtin_FUNCTION()) noexcept {
  const trace::CallScope traced(entry);
  try {
    body();
    return nullptr;
  } catch (...) {
    return report(std::current_exception());
  }
}

/// The object behind a handle, which is null once its owner has been moved from.
template <class T>
T& live(T* handle, const char* noun) {
  if (handle == nullptr) {
    refuse(Fault::invalid_state, "the {} is empty: it was moved from, or used up", noun);
  }
  return *handle;
}

/// For a destructor, which has nobody to throw to. In a handler, which must not wait, `close` gets
/// a thread of its own. A forked child, or a process that is failing, leaves all as it is.
void close_quietly(std::function<void()> close, const char* entry = __builtin_FUNCTION()) noexcept;

}  // namespace weft::comm
