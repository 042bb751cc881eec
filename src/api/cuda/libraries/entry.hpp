#pragma once

#include <cstdint>
#include <new>

#include "api/cuda/libraries/originals.hpp"
#include "api/cuda/libraries/work.hpp"
#include "api/cuda/signature.hpp"
#include "base/log.hpp"
#include "runtime/trace/trace.hpp"

/// The boundary of CUDA's math libraries.
namespace weft::cuda::library {

/// What becomes of a call on a GPU.
enum class Role : std::uint8_t {
  own,         ///< It is Weft's on every device.
  host,        ///< It goes to NVIDIA's library as it is.
  work,        ///< So does this, in the order of its stream.
  set_stream,  ///< These take a handle first.
  get_stream,
  destroy,
};

template <class Status>
Status status_for(cudaError_t code, const Statuses<Status>& statuses) {
  switch (code) {
    case cudaErrorNoDevice:
    case cudaErrorSharedObjectInitFailed:
      return statuses.not_initialised;
    case cudaErrorInvalidValue:
    case cudaErrorInvalidPitchValue:
      return statuses.invalid_value;
    case cudaErrorNotSupported:
      return statuses.not_supported;
    case cudaErrorMemoryAllocation:
      return statuses.out_of_memory;
    case cudaErrorUnknown:
      return statuses.internal;
    default:
      return statuses.execution_failed;
  }
}

/// Logs the exception being handled, and returns its status.
template <Library L>
L::Status report_exception(const char* entry) noexcept try {
  const auto report = [&](L::Status status, LogLevel level, const char* reason) {
    log(level, "{} returns {}: {}", entry, L::name_of(status), reason);
    return status;
  };
  try {
    throw;
  } catch (const RefusalWith<typename L::Status>& refusal) {
    return report(refusal.code(), LogLevel::error, refusal.what());
  } catch (...) {
    const Refusal refusal = as_refusal(std::current_exception());
    return report(status_for(refusal.code(), L::statuses), level_of(refusal.code()),
                  refusal.what());
  }
} catch (const std::bad_alloc&) {
  return L::statuses.out_of_memory;
}

template <Library L, Role Part, class Handle, class... Arguments>
L::Status enter_on_gpu(Entry& entry, Handle handle, Arguments... arguments) {
  if constexpr (Part == Role::work) {
    return pass_work_on<L>(entry, handle, arguments...);
  } else if constexpr (Part == Role::set_stream) {
    HandleStreams& streams = streams_of(key_of(handle));
    streams.users = (arguments, ...);
    return pass_on<L>(entry, handle, streams.drivers);  // It still judges the handle.
  } else if constexpr (Part == Role::get_stream) {
    const typename L::Status status = pass_on<L>(entry, handle, arguments...);
    if (status == typename L::Status{}) {
      *(arguments, ...) = streams_of(key_of(handle)).users;
    }
    return status;
  } else {
    if constexpr (Part == Role::destroy) {
      forget_streams_of(key_of(handle));
    }
    return pass_on<L>(entry, handle, arguments...);
  }
}

/// `on_cpu` returns nothing, or a status that is only an answer.
template <Library L, Role Part, class Result, class... Parameters, class... Arguments>
L::Status enter(Entry& entry, Result (*on_cpu)(Parameters...), Arguments... arguments) noexcept {
  const trace::CallScope traced(entry.name);
  try {
    current_entry() = entry.name;
    if constexpr (Part != Role::own) {
      if (devices_are_gpus()) {
        return enter_on_gpu<L, Part>(entry, arguments...);
      }
    }
    if constexpr (std::is_void_v<Result>) {
      on_cpu(as<Parameters>(arguments)...);
      return {};
    } else {
      return on_cpu(as<Parameters>(arguments)...);
    }
  } catch (...) {
    return report_exception<L>(entry.name);
  }
}

}  // namespace weft::cuda::library

/// Defines `name` of the library L, which has `count` parameters. On the CPU it calls the function
/// that comes last, which takes them or their twins: std::complex for cuComplex, or wider integers.
#define WEFT_ENTRY(L, role, name, count, ...)                                                     \
  extern "C" L::Status name(WEFT_PARAMETERS(name, count)) {                                       \
    static constinit weft::cuda::library::Entry entry{#name};                                     \
    return weft::cuda::library::enter<L, weft::cuda::library::Role::role>(entry, __VA_ARGS__,     \
                                                                          WEFT_ARGUMENTS(count)); \
  }
