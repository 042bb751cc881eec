#include "api/cuda/boundary.hpp"

#include <new>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"

namespace weft::cuda {
namespace {

thread_local Relay* innermost_relay = nullptr;

}  // namespace

Relay::Relay() : outer_(std::exchange(innermost_relay, this)) {}

Relay::~Relay() { innermost_relay = outer_; }

Relay* Relay::current() { return innermost_relay; }

void fail_with(const Refusal& refusal) {
  const bool is_bad_value =
      refusal.code() == cudaErrorInvalidValue || refusal.code() == cudaErrorInvalidResourceHandle;
  fail(is_bad_value ? Cause::invalid_value : Cause::invalid_state, "{} ({})", refusal.what(),
       cudaGetErrorName(refusal.code()));
}

cudaError_t report_exception(const char* entry) noexcept {
  try {
    const Refusal refusal = as_refusal(std::current_exception());
    if (innermost_relay != nullptr) {
      innermost_relay->exception = std::current_exception();
      return refusal.code();
    }
    log(level_of(refusal.code()), "{} returns {}: {}", entry, cudaGetErrorName(refusal.code()),
        refusal.what());
    return last_error() = refusal.code();
  } catch (const std::bad_alloc&) {
    return last_error() = cudaErrorMemoryAllocation;
  }
}

cudaError_t& last_error() {
  thread_local cudaError_t code = cudaSuccess;
  return code;
}

}  // namespace weft::cuda
