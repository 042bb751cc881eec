#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "api/cuda/boundary.hpp"
#include "core/accelerator.hpp"
#include "core/device.hpp"
#include "core/host_heap.hpp"
#include "core/queue.hpp"
#include "runtime/pending_work.hpp"

namespace weft::cuda {

class Stream;
struct StreamOptions;

using runtime::Tasks;

/// What the process has on one device, which CUDA calls its primary context. It lasts for ever,
/// and a reset empties it. All functions but `reset` are thread-safe.
class Context {
 public:
  /// What the application has asked for. Little of it changes how a CPU runs a kernel.
  struct Preferences {
    unsigned flags = cudaDeviceScheduleAuto;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    /// By cudaLimit.
    std::array<std::size_t, 7> limits{1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
  };

  enum class Awaited : std::uint8_t { legacy_and_blocking_streams, all_streams };

  Context(int ordinal, core::Device& device);

  [[nodiscard]] int ordinal() const { return ordinal_; }
  [[nodiscard]] core::Device& device() const { return device_; }
  /// Null on a CPU.
  [[nodiscard]] core::Accelerator* gpu() const { return device_.accelerator(); }
  /// Changes at each reset.
  [[nodiscard]] std::uint64_t epoch() const { return epoch_.load(std::memory_order_relaxed); }

  /// Whether the runtime API holds the primary context, which it does from its first use on.
  [[nodiscard]] bool serves_runtime() const { return serves_runtime_; }
  void serve_runtime() { serves_runtime_ = true; }

  /// Calls `use(preferences)` under a lock, and returns its result.
  template <class Use>
  auto with_preferences(Use use) {
    const std::scoped_lock hold(mutex_);
    return use(preferences_);
  }

  /// Refuses to go on after a kernel has failed, and inside a host function.
  void check() const;
  /// The code of the first failure since the last reset.
  [[nodiscard]] cudaError_t fault() const { return fault_.load(std::memory_order_acquire); }
  /// The same, but only once a call has returned it.
  [[nodiscard]] cudaError_t reported_fault() const { return reported_fault_; }
  void record_fault(const std::exception_ptr& reason);
  /// While it is true, the streams skip their work.
  [[nodiscard]] const std::atomic<bool>& halted() const { return halted_; }

  /// A failure has spread to a stream's queue. Unlike a fault, it leaves the device usable.
  void record_stop(core::Queue& queue, const StreamOptions& options,
                   core::SpreadingFailure& failure);
  /// Throws if any of those streams has been stopped, and lets them all go on.
  void report_stops(Awaited awaited);

  std::shared_ptr<Stream> make_stream(const StreamOptions& options);
  /// Work that is left in the stream goes on, and still counts as the device's.
  void retire(Stream& stream);
  [[nodiscard]] Stream& legacy_stream() const { return *legacy_stream_; }
  /// The calling thread's own default stream.
  Stream& thread_stream();

  /// The last unfinished task of each stream.
  Tasks pending_work();
  /// Waits for that, whether or not the device has failed.
  void await_work();
  /// Reports a fault, but leaves stopped streams as they are.
  void synchronize();
  /// Waits for all work so far, but not past `deadline`. Returns whether it has ended.
  bool drain_until(core::Clock::time_point deadline);

  /// Device memory that counts as used, but that is in no table.
  core::Allocation allocate(std::size_t bytes);
  /// For memory from elsewhere that counts too. False if the device has not that much free. A GPU
  /// does its own counting.
  bool charge(std::size_t bytes);
  void refund(std::size_t bytes) { used_bytes_ -= bytes; }
  /// On a CPU, less than the machine has: programs size their data by it, and the host needs some.
  [[nodiscard]] std::uint64_t total_bytes() const {
    return gpu() != nullptr ? device_.limits().memory_bytes : device_.limits().buffer_bytes;
  }
  [[nodiscard]] std::uint64_t free_bytes() const;

  [[nodiscard]] bool can_access(int peer) const { return peers_[peer]; }
  /// Returns false if that changes nothing.
  bool set_access(int peer, bool allowed);
  [[nodiscard]] bool could_access(const Context& peer) const {
    return &peer != this && (gpu() == nullptr || gpu()->can_reach(peer.device()));
  }

  /// Waits for all work, then ends every stream, event, allocation and loaded program.
  void reset();
  /// Calls `forget` at every reset, once the device is idle.
  void on_reset(std::function<void()> forget);

 private:
  void open_legacy_stream();
  core::Allocation allocate_on_gpu(std::size_t bytes);

  int ordinal_;
  core::Device& device_;
  std::atomic<std::uint64_t> epoch_ = 0;
  std::atomic<cudaError_t> fault_ = cudaSuccess;
  mutable std::atomic<cudaError_t> reported_fault_ = cudaSuccess;
  std::atomic<bool> halted_ = false;
  std::atomic<bool> has_stops_ = false;
  std::atomic<bool> serves_runtime_ = false;
  std::vector<std::atomic<bool>> peers_;
  std::shared_ptr<Stream> legacy_stream_;

  std::atomic<std::uint64_t> used_bytes_ = 0;
  core::HostHeap heap_;

  mutable std::mutex mutex_;
  std::optional<Refusal> failure_;
  Preferences preferences_;
  std::map<const Stream*, std::shared_ptr<Stream>> streams_;
  Tasks orphans_;  ///< The last tasks of retired streams.
  /// With the narrowest wait that covers each. A queue stays here when its stream is destroyed.
  std::map<std::shared_ptr<core::Queue>, Awaited> stopped_;
  std::vector<std::function<void()>> reset_callbacks_;
};

/// One for each device of the default's kind, since programs take their devices to be alike.
std::span<const std::unique_ptr<Context>> contexts();
/// These do not check that the context is usable...
Context& context_of(int ordinal);
Context& context_of(const core::Device& device);
Context& selected_context();
/// ...and this does.
Context& current_context();
void select_device(int ordinal);

/// Calls `forget` whenever any device is reset, with no lock held. Returns true, to set a static.
bool at_every_reset(void (*forget)(Context&));

void check_device_flags(unsigned flags);

/// What a thread has made current, through either API.
struct Selection {
  int ordinal = 0;
  CUcontext context = nullptr;  ///< As the driver API set it.
  /// Since then. With no `context`, that has made the device's primary one current.
  bool has_used_runtime = false;
};

Selection& selection();

/// Whether either API has looked for the devices.
bool has_started();

/// The reported fault of the calling thread's device. Does not start the runtime.
cudaError_t current_fault();

/// A command that calls the application, which may not call CUDA from there. Other languages' host
/// tasks may.
core::Call host_function(std::function<void()> function);

/// Gives the work in flight some seconds to finish, as its code or the process is about to go.
void let_work_finish();

}  // namespace weft::cuda
