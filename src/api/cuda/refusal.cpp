#include "api/cuda/refusal.hpp"

#include <new>

#include "base/error.hpp"

namespace weft::cuda {
namespace {

cudaError_t code_for(Cause cause) {
  switch (cause) {
    case Cause::invalid_value:
      return cudaErrorInvalidValue;
    case Cause::invalid_state:
      return cudaErrorIllegalState;
    case Cause::invalid_image:
      return cudaErrorInvalidKernelImage;
    case Cause::unsupported:
      return cudaErrorNotSupported;
    case Cause::out_of_memory:
      return cudaErrorMemoryAllocation;
    case Cause::out_of_resources:
      return cudaErrorLaunchOutOfResources;
    case Cause::system:
      return cudaErrorOperatingSystem;
    case Cause::illegal_address:
      return cudaErrorIllegalAddress;
    case Cause::failed_assertion:
      return cudaErrorAssert;
    case Cause::trapped:
      return cudaErrorLaunchFailure;
    case Cause::external:
      return cudaErrorExternalDevice;
    default:
      return cudaErrorUnknown;
  }
}

}  // namespace

// What a GPU would not have refused, the program cannot be expected to explain.
LogLevel level_of(cudaError_t code) {
  const bool is_peculiar_to_weft =
      code == cudaErrorNotSupported || code == cudaErrorSharedObjectInitFailed ||
      code == cudaErrorInvalidKernelImage || code == cudaErrorNoKernelImageForDevice;
  return is_peculiar_to_weft ? LogLevel::off : LogLevel::error;
}

Refusal as_refusal(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const Refusal& refusal) {
    return refusal;
  } catch (const Error& error) {
    return {code_for(error.cause()), error.what()};
  } catch (const std::bad_alloc&) {
    return {cudaErrorMemoryAllocation, "the process is out of memory"};
  } catch (const std::exception& error) {
    return {cudaErrorUnknown, error.what()};
  } catch (...) {
    return {cudaErrorUnknown, "a host function threw an exception"};
  }
}

}  // namespace weft::cuda
