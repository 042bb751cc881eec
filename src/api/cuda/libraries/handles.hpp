#pragma once

#include <memory>

#include "api/cuda/handle.hpp"
#include "api/cuda/libraries/work.hpp"

/// The entry points that several libraries have for their handles, on the CPU.
namespace weft::cuda::library {

template <class T>
void create(typename T::Handle* handle) {
  auto& place = out(handle, "the place for the handle");
  place = publish(std::make_shared<T>());
}

/// The same, but it refuses if there is no device.
template <class T>
void create_on_device(typename T::Handle* handle) {
  out(handle, "the place for the handle");
  int device = 0;
  check(cudaGetDevice(&device));
  create<T>(handle);
}

template <class T>
void destroy(typename T::Handle handle) {
  withdraw<T>(handle);
}

/// Programs destroy descriptors that they never made, which NVIDIA's libraries allow.
template <class T>
void destroy_unless_null(typename T::Handle handle) {
  if (handle != nullptr) {
    withdraw<T>(handle);
  }
}

template <class T>
void set_stream(typename T::Handle handle, cudaStream_t stream) {
  unwrap<T>(handle).stream = stream;
}

}  // namespace weft::cuda::library
