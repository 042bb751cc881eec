#pragma once

#include <functional>

#include "core/command.hpp"

namespace weft::core {

/// What the libraries of a device's maker need, which know its driver and nothing of Weft.
class NativeAccess {
 public:
  /// Calls `use` with the device as the calling thread's own.
  virtual void with_current(const std::function<void()>& use) = 0;

  /// Calls `put` once, here and now, with a stream that runs nothing. The result repeats all that
  /// went into that stream.
  virtual Routine record(const std::function<void(void* stream)>& put) = 0;

 protected:
  ~NativeAccess() = default;
};

}  // namespace weft::core
