#pragma once

#include <exception>
#include <memory>
#include <utility>
#include <weft/comm/abi.hpp>

/// Between C++ and the library's C functions.
namespace weft::comm::detail {

inline Error error_from(const abi::Failure& failure) {
  return {failure.fault, failure.message, failure.rank};
}

inline void check(abi::Result failure) {
  if (failure != nullptr) [[unlikely]] {
    throw error_from(*failure);
  }
}

/// Calls a function whose last argument is its result.
template <class T, class Function, class... Arguments>
T get(Function function, Arguments... arguments) {
  T result{};
  check(function(arguments..., &result));
  return result;
}

template <auto close>
struct Closer {
  void operator()(auto* object) const { close(object); }
};

template <class T, auto close>
using Owner = std::unique_ptr<T, Closer<close>>;

/// Hands over `function(const Argument*, abi::Result)`. What it throws ends the program, as it does
/// when it leaves a thread.
template <class Argument, class Function>
abi::Callback callback(Function function) {
  return {[](void* state, const void* argument, abi::Result failure) noexcept {
            (*static_cast<Function*>(state))(static_cast<const Argument*>(argument), failure);
          },
          [](void* state) noexcept { delete static_cast<Function*>(state); },
          new Function(std::move(function))};
}

}  // namespace weft::comm::detail
