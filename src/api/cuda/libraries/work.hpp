#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "api/cuda/refusal.hpp"
#include "math/parallel.hpp"

namespace weft::core {
class Task;
struct Routine;
}  // namespace weft::core

namespace weft::runtime {
class Language;
}

/// How a library's work takes its place in a stream, on the CPU.
namespace weft::cuda::library {

/// `work` runs in its turn, on a thread of the pool, and may use math::parallel_for. It owns all
/// that it needs but the application's arrays. Once captured, it runs at each launch of the graph,
/// and several launches may overlap. What it throws is a fault of the device.
void enqueue(cudaStream_t stream, math::Time time, std::function<void()> work);

/// The same, but it returns when the work is done, and throws what that throws. A stream that is
/// capturing refuses it.
void run_now(cudaStream_t stream, math::Time time, const std::function<void()>& work);

bool is_capturing(cudaStream_t stream);

/// Refuses an array that is null, that has been freed, or that runs past its allocation. An empty
/// one may be anywhere, and so may one that CUDA did not allocate.
void require_bytes(const void* start, double bytes, const char* name);

/// The count is real, so that a product of sizes cannot overflow on its way here.
template <class T>
void require_array(const T* start, double count, const char* name) {
  require_bytes(start, count * sizeof(T), name);
}

/// Throws the failure of a call of the runtime API.
void check(cudaError_t code);

/// A factor such as alpha. On the host it is read at the call, and on the device when the work
/// runs.
template <class T>
class Scalar {
 public:
  Scalar(const T* value, bool is_on_device, const char* name) {
    if (is_on_device) {
      require_array(value, 1, name);
      on_device_ = value;
    } else {
      value_ = out(value, name);
    }
  }

  T operator*() const { return on_device_ != nullptr ? *on_device_ : value_; }

 private:
  T value_{};
  const T* on_device_ = nullptr;
};

/// The rest is for the boundary and for the GPU's side.
runtime::Language& runtime_api();
/// The entry point that the calling thread is in, which names its nodes.
const char*& current_entry();
/// Null if the routine went into a graph.
std::shared_ptr<core::Task> submit(cudaStream_t stream, core::Routine routine);

}  // namespace weft::cuda::library
