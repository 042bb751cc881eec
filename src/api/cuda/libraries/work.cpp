#include "api/cuda/libraries/work.hpp"

#include "core/address_table.hpp"
#include "core/check/host_faults.hpp"
#include "core/host_heap.hpp"
#include "runtime/language.hpp"

namespace weft::cuda::library {

runtime::Language& runtime_api() { return runtime::Language::load(runtime::Language::Name::cuda); }

const char*& current_entry() {
  thread_local const char* name = "";
  return name;
}

std::shared_ptr<core::Task> submit(cudaStream_t stream, core::Routine routine) {
  routine.name = current_entry();
  return runtime_api().submit_step(stream, {current_entry(), std::move(routine)});
}

void enqueue(cudaStream_t stream, math::Time time, std::function<void()> work) {
  submit(stream, {[work = std::move(work)](void*) { work(); }, math::to_nanoseconds(time)});
}

void run_now(cudaStream_t stream, math::Time time, const std::function<void()>& work) {
  if (is_capturing(stream)) {
    cudaStreamSynchronize(stream);  // This spoils the capture, as the same call does on a GPU.
    refuse(cudaErrorStreamCaptureUnsupported,
           "this call waits for its result, so it cannot be captured");
  }
  std::exception_ptr failure;
  const auto attempt = [&](void*) {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  const core::Outcome outcome = submit(stream, {attempt, math::to_nanoseconds(time)})->wait();
  require(outcome == core::Outcome::succeeded, cudaErrorLaunchFailure,
          "earlier work in the stream has failed");
  if (failure) {
    std::rethrow_exception(failure);
  }
}

bool is_capturing(cudaStream_t stream) { return runtime_api().queue_of(stream)->is_recorded(); }

void require_bytes(const void* start, double bytes, const char* name) {
  if (bytes <= 0) {
    return;
  }
  require(start != nullptr, cudaErrorInvalidValue, "{} is null", name);
  if (weft::check::is_on()) {
    const auto whole = static_cast<std::size_t>(std::min(bytes, static_cast<double>(SIZE_MAX / 2)));
    weft::check::inspect_transfer(start, whole, name);
  }
  if (const auto block = core::AddressTable::instance().find_allocation(start)) {
    require(bytes <= static_cast<double>(block->bytes_from(start)), cudaErrorInvalidValue,
            "{} needs {:.0f} bytes from {}, and its allocation has {} from there", name, bytes,
            start, block->bytes_from(start));
  } else {
    require(!core::HostHeap::reserves(start), cudaErrorInvalidValue,
            "{}, at {}, has been freed or is outside its allocation", name, start);
  }
}

void check(cudaError_t code) { require(code == cudaSuccess, code, "{}", cudaGetErrorString(code)); }

}  // namespace weft::cuda::library
