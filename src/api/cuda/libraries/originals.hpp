#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <tuple>
#include <type_traits>

#include "api/cuda/libraries/library.hpp"
#include "api/cuda/refusal.hpp"

/// On a GPU, calls go to NVIDIA's libraries, and handles and descriptors are theirs. Only streams
/// need translating, since Weft's are not the driver's.
namespace weft::cuda::library {

/// CUDA's devices are all of one kind, so this holds for the whole process.
bool devices_are_gpus();

/// Loads the library at the first call. Refuses if it or the function is missing.
void* find_original(const Original& library, Entry& entry);

void with_current_device(const std::function<void()>& call);

/// Makes `call` with the driver's stream that stands for `stream` just now, and returns once it
/// has been made. During a capture, what it puts there becomes a node, unless it returns false.
void in_stream(cudaStream_t stream, const std::function<bool(cudaStream_t)>& call);

/// The streams of a handle of NVIDIA's. As with the handle, one thread uses them at a time.
struct HandleStreams {
  cudaStream_t users = nullptr;
  cudaStream_t drivers = nullptr;  ///< What the handle itself has.
};

HandleStreams& streams_of(std::uintptr_t handle);
void forget_streams_of(std::uintptr_t handle);

template <class Handle>
std::uintptr_t key_of(Handle handle) {
  if constexpr (std::is_pointer_v<Handle>) {
    return reinterpret_cast<std::uintptr_t>(handle);
  } else {
    return static_cast<std::uintptr_t>(handle);
  }
}

/// An argument that names the call's stream: a stream, or NPP's context.
template <class T>
concept NamesStream = std::is_same_v<T, cudaStream_t> || requires(T context) { context.hStream; };

template <NamesStream T>
cudaStream_t& stream_in(T& argument) {
  if constexpr (std::is_same_v<T, cudaStream_t>) {
    return argument;
  } else {
    return argument.hStream;
  }
}

template <Library L, class... Arguments>
auto* original_of(Entry& entry) {
  return reinterpret_cast<typename L::Status (*)(Arguments...)>(find_original(L::original, entry));
}

template <Library L, class... Arguments>
L::Status pass_on(Entry& entry, Arguments... arguments) {
  auto* const original = original_of<L, Arguments...>(entry);
  typename L::Status status{};
  with_current_device([&] { status = original(arguments...); });
  return status;
}

/// The stream is in the last argument, or else is that of the first.
template <Library L, class Handle, class... Arguments>
L::Status pass_work_on(Entry& entry, Handle handle, Arguments... arguments) {
  using Status = L::Status;
  constexpr Status success{};
  auto* const original = original_of<L, Handle, Arguments...>(entry);
  Status status = success;
  if constexpr ((NamesStream<Arguments> || ...)) {
    cudaStream_t& stream = stream_in(std::get<sizeof...(Arguments) - 1>(std::tie(arguments...)));
    in_stream(stream, [&](cudaStream_t drivers) {
      stream = drivers;
      return (status = original(handle, arguments...)) == success;
    });
  } else {
    static constinit Entry setter{L::original.stream_setter};
    auto* const set_stream = original_of<L, Handle, cudaStream_t>(setter);
    HandleStreams& streams = streams_of(key_of(handle));
    in_stream(streams.users, [&](cudaStream_t drivers) {
      status = streams.drivers != drivers ? set_stream(handle, drivers) : success;
      if (status == success) {
        streams.drivers = drivers;
        status = original(handle, arguments...);
      }
      return status == success;
    });
  }
  return status;
}

}  // namespace weft::cuda::library
