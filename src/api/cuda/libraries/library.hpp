#pragma once

#include <array>
#include <atomic>

namespace weft::cuda::library {

/// The statuses that a library gives for what they all have in common.
template <class Status>
struct Statuses {
  Status not_initialised;  ///< There is no device, or NVIDIA's library is missing.
  Status invalid_value;
  Status not_supported;
  Status out_of_memory;
  Status execution_failed;  ///< The device has faulted, or the stream cannot take the call.
  Status internal;
};

/// The library of NVIDIA's that takes the calls on a GPU.
struct Original {
  const char* name;
  /// Those of CUDA 12 and 13.
  std::array<const char*, 2> sonames;
  /// The function that gives a handle its stream, if handles have one.
  const char* stream_setter = nullptr;
};

/// An entry point, and NVIDIA's function of that name once it has been looked up.
struct Entry {
  const char* name;
  std::atomic<void*> original = nullptr;
};

/// What a library says of itself, as static members of a class.
template <class T>
concept Library = requires(typename T::Status status) {
  static_cast<Original>(T::original);
  static_cast<Statuses<typename T::Status>>(T::statuses);
  static_cast<const char*>(T::name_of(status));
};

}  // namespace weft::cuda::library
