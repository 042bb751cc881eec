// The last error, and the names and meanings of codes.

#include <utility>

#include "api/cuda/boundary.hpp"
#include "api/cuda/context.hpp"

using namespace weft::cuda;

// This asks the device nothing, so what it says straight after a launch does not depend on a race.
cudaError_t cudaPeekAtLastError() {
  const cudaError_t fault = current_fault();
  return fault != cudaSuccess ? fault : last_error();
}

cudaError_t cudaGetLastError() {
  const cudaError_t code = cudaPeekAtLastError();
  last_error() = cudaSuccess;
  return code;
}

const char* cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define __WEFT_ERROR(name, value) /* NOLINT(readability-identifier-naming) */ \
  case name:                                                                  \
    return #name;
#include <runtime_api/errors.def>
#undef __WEFT_ERROR
  }
  return "unrecognized error code";
}

// Scripts match the texts of the common errors, so those are the usual ones. Any other code
// has only its name.
const char* cudaGetErrorString(cudaError_t error) {
  static constexpr std::pair<cudaError_t, const char*> meanings[] = {
      {cudaSuccess, "no error"},
      {cudaErrorInvalidValue, "invalid argument"},
      {cudaErrorMemoryAllocation, "out of memory"},
      {cudaErrorInitializationError, "initialization error"},
      {cudaErrorInvalidConfiguration, "invalid configuration argument"},
      {cudaErrorInvalidPitchValue, "invalid pitch argument"},
      {cudaErrorInvalidSymbol, "invalid device symbol"},
      {cudaErrorInvalidDevicePointer, "invalid device pointer"},
      {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
      {cudaErrorMissingConfiguration, "the kernel was called without a launch configuration"},
      {cudaErrorInvalidDeviceFunction, "invalid device function"},
      {cudaErrorNoDevice, "no CUDA-capable device is detected"},
      {cudaErrorInvalidDevice, "invalid device ordinal"},
      {cudaErrorInvalidKernelImage, "device kernel image is invalid"},
      {cudaErrorDeviceUninitialized, "invalid device context"},
      {cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"},
      {cudaErrorUnsupportedLimit, "the device does not have this limit"},
      {cudaErrorInvalidPtx, "a PTX JIT compilation failed"},
      {cudaErrorFileNotFound, "file not found"},
      {cudaErrorOperatingSystem, "a call to the operating system failed"},
      {cudaErrorInvalidResourceHandle, "invalid resource handle"},
      {cudaErrorIllegalState, "the operation is not possible in the present state"},
      {cudaErrorLossyQuery, "the query would lose information"},
      {cudaErrorSymbolNotFound, "named symbol not found"},
      {cudaErrorNotReady, "device not ready"},
      {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
      {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
      {cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"},
      {cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"},
      {cudaErrorContextIsDestroyed, "context is destroyed"},
      {cudaErrorAssert, "device-side assert triggered"},
      {cudaErrorHostMemoryAlreadyRegistered, "some of the memory is already registered"},
      {cudaErrorHostMemoryNotRegistered, "the memory is not registered"},
      {cudaErrorMisalignedAddress, "misaligned address"},
      {cudaErrorLaunchFailure, "unspecified launch failure"},
      {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
      {cudaErrorNotPermitted, "operation not permitted"},
      {cudaErrorNotSupported, "operation not supported"},
      {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
      {cudaErrorStreamCaptureInvalidated, "an earlier error has invalidated the capture"},
      {cudaErrorStreamCaptureMerge, "the operation would merge two captures"},
      {cudaErrorStreamCaptureUnmatched, "the capture did not begin in this stream"},
      {cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"},
      {cudaErrorStreamCaptureIsolation,
       "the operation would make a capture depend on work outside it"},
      {cudaErrorStreamCaptureImplicit, "the legacy stream would depend on a capturing stream"},
      {cudaErrorCapturedEvent, "the event was last recorded in a capture"},
      {cudaErrorStreamCaptureWrongThread, "the capture began on another thread"},
      {cudaErrorGraphExecUpdateFailure, "the executable graph cannot be updated in this way"},
      {cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"},
      {cudaErrorInvalidFilterSetting, "a texture of integers cannot be filtered"},
      {cudaErrorInvalidNormSetting, "this type of texel cannot be read as a normalised float"},
      {cudaErrorMapBufferObjectFailed, "the memory could not be mapped"},
      {cudaErrorPeerAccessUnsupported, "these two devices cannot be peers"},
      {cudaErrorSharedObjectInitFailed, "the kernels' code could not be loaded"},
      {cudaErrorUnsupportedExecAffinity, "the device does not have this execution affinity"},
      {cudaErrorExternalDevice, "a communication between ranks has failed"},
      {cudaErrorUnknown, "unknown error"},
  };
  for (const auto& [code, meaning] : meanings) {
    if (code == error) {
      return meaning;
    }
  }
  return cudaGetErrorName(error);
}
