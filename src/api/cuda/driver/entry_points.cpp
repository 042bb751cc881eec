// The other names of functions, and finding one by its name.

#include "api/cuda/driver/entry_points.hpp"

#include <span>
#include <string_view>
#include <utility>

#include "api/cuda/driver/entry.hpp"
#include "api/cuda/stream.hpp"

// NOLINTBEGIN(readability-identifier-naming): the endings are those in the header's rows.
#define WEFT_TWIN(symbol, twin, count)                             \
  WEFT_CUDA_EXPORT CUresult twin(WEFT_PARAMETERS(symbol, count)) { \
    const weft::cuda::PerThreadDefault scope;                      \
    return symbol(WEFT_ARGUMENTS(count));                          \
  }
#define WEFT_TWIN_none(symbol, count)
#define WEFT_TWIN_ptsz(symbol, count) WEFT_TWIN(symbol, symbol##_ptsz, count)
#define WEFT_TWIN_ptds(symbol, count) WEFT_TWIN(symbol, symbol##_ptds, count)

#define __WEFT_CALL(name, version, since, twin, ...) \
  WEFT_TWIN_##twin(name##version, WEFT_COUNT(__VA_ARGS__))
#include <driver_api/calls.def>
#undef __WEFT_CALL

namespace weft::cuda::driver {
namespace {

struct EntryPoint {
  std::string_view name;
  int since;
  void* legacy;
  void* per_thread;
};

std::span<const EntryPoint> entry_points() {
#define WEFT_SYMBOL_none(symbol) symbol
#define WEFT_SYMBOL_ptsz(symbol) symbol##_ptsz
#define WEFT_SYMBOL_ptds(symbol) symbol##_ptds
#define __WEFT_CALL(name, version, since, twin, ...)      \
  {#name, since, reinterpret_cast<void*>(&name##version), \
   reinterpret_cast<void*>(&WEFT_SYMBOL_##twin(name##version))},
  static const EntryPoint all[] = {
#include <driver_api/calls.def>
      // The form that this name has in CUDA 12 was there before, under another.
      {"cuGraphInstantiate", 12000, reinterpret_cast<void*>(&cuGraphInstantiateWithFlags),
       reinterpret_cast<void*>(&cuGraphInstantiateWithFlags)},
  };
#undef __WEFT_CALL
  return all;
}
// NOLINTEND(readability-identifier-naming)

/// The newest form that the caller's release of CUDA had.
cudaError_t look_up(const char* name, void** function, unsigned version, unsigned long long flags,
                    cudaDriverEntryPointQueryResult* status) {
  const std::string_view wanted = &out(name, "the name");
  out(function, "the place for the function") = nullptr;
  require(flags <= cudaEnablePerThreadDefaultStream, cudaErrorInvalidValue,
          "the flags {:#x} name no default stream", flags);
  require(version < 13000, cudaErrorInvalidValue,
          "'{}' is wanted as in CUDA {}.{}, and Weft has the functions of CUDA 12", wanted,
          version / 1000, version % 1000 / 10);
  const bool is_per_thread =
      flags == cudaEnablePerThreadDefaultStream ||
      (flags == cudaEnableDefault && spell_out(nullptr) == cudaStreamPerThread);
  auto found = cudaDriverEntryPointSymbolNotFound;
  for (const EntryPoint& entry : entry_points()) {
    if (entry.name == wanted && std::cmp_less_equal(entry.since, version)) {
      *function = is_per_thread ? entry.per_thread : entry.legacy;
      found = cudaDriverEntryPointSuccess;
    } else if (entry.name == wanted && *function == nullptr) {
      found = cudaDriverEntryPointVersionNotSufficent;
    }
  }
  write_if_asked(status, found);
  return cudaSuccess;
}

}  // namespace
}  // namespace weft::cuda::driver

using namespace weft::cuda;
using namespace weft::cuda::driver;

// Older symbols whose parameters are those of their successors.
#define WEFT_AS_SUCCESSOR(name, count) \
  CUresult name(WEFT_PARAMETERS(name, count)) { return name##_v2(WEFT_ARGUMENTS(count)); }

WEFT_AS_SUCCESSOR(cuDeviceGetUuid, 2)
WEFT_AS_SUCCESSOR(cuDevicePrimaryCtxRelease, 1)
WEFT_AS_SUCCESSOR(cuDevicePrimaryCtxReset, 1)
WEFT_AS_SUCCESSOR(cuDevicePrimaryCtxSetFlags, 2)
WEFT_AS_SUCCESSOR(cuCtxDestroy, 1)
WEFT_AS_SUCCESSOR(cuCtxPushCurrent, 1)
WEFT_AS_SUCCESSOR(cuCtxPopCurrent, 1)
WEFT_AS_SUCCESSOR(cuStreamDestroy, 1)
WEFT_AS_SUCCESSOR(cuEventDestroy, 1)
WEFT_AS_SUCCESSOR(cuMemHostRegister, 3)
WEFT_AS_SUCCESSOR(cuLinkCreate, 4)
WEFT_AS_SUCCESSOR(cuLinkAddData, 8)
WEFT_AS_SUCCESSOR(cuLinkAddFile, 6)

WEFT_FORWARD(cuGetProcAddress_v2, 5, nothing, look_up)

void* __cudaFindDriverCall(const char* name, int since, bool is_per_thread) noexcept {
  void* function = nullptr;
  cuGetProcAddress(name, &function, since,
                   is_per_thread ? CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM
                                 : CU_GET_PROC_ADDRESS_LEGACY_STREAM);
  return function;
}

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags) {
  return enter(__func__, Needs::nothing, [&] {
    look_up(name, function, version, flags, nullptr);
    require(*function != nullptr, cudaErrorSymbolNotFound, "there is no function '{}'", name);
  });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return boundary(__func__, [&] {
    contexts();  // Its callers count on the runtime having called cuInit.
    return look_up(name, function, version, flags, status);
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDA_VERSION, flags, status);
}
