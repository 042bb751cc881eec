#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>

#include "api/cuda/capture.hpp"
#include "api/cuda/context.hpp"
#include "api/cuda/stream_queue.hpp"

namespace weft::cuda {

/// As CUDA numbers them: the smaller goes first.
inline constexpr int least_priority = 0;
inline constexpr int greatest_priority = -int{core::Queue::highest_priority};

/// Brings any number into that range.
inline core::Priority to_core_priority(int priority) {
  return static_cast<core::Priority>(-std::clamp(priority, greatest_priority, least_priority));
}

struct StreamOptions {
  unsigned flags = cudaStreamDefault;
  bool is_legacy = false;
  std::shared_ptr<runtime::SharedQueue> viewed;  ///< For a view of a queue that is there already.
};

/// An in-order queue, with the implicit order between the legacy stream and the blocking ones.
/// Other streams share no lock, so threads that each have their own do not hold each other up.
class Stream {
 public:
  using Handle = cudaStream_t;
  static constexpr const char* noun = "stream";
  static constexpr cudaError_t invalid = cudaErrorInvalidResourceHandle;

  /// Hints for a GPU, which are only kept to be read back.
  struct Attributes {
    cudaAccessPolicyWindow window{};
    cudaSynchronizationPolicy synchronization = cudaSyncPolicyAuto;
    cudaLaunchMemSyncDomainMap domain_map{0, 1};
    cudaLaunchMemSyncDomain domain = cudaLaunchMemSyncDomainDefault;
  };

  /// For Context::make_stream.
  Stream(Context& context, StreamOptions options)
      : context_(context), options_(std::move(options)) {}

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] const StreamOptions& options() const { return options_; }
  [[nodiscard]] std::shared_ptr<const core::Queue> queue() const { return queue_; }
  [[nodiscard]] const std::shared_ptr<runtime::SharedQueue>& shared() const { return shared_; }
  [[nodiscard]] std::uint64_t id() const { return queue_->id(); }
  [[nodiscard]] int priority() const { return -queue_->priority(); }
  void set_priority(int priority) { queue_->set_priority(to_core_priority(priority)); }
  /// Whether it waits for the legacy stream, and that for it.
  [[nodiscard]] bool is_blocking() const {
    return !options_.is_legacy && (options_.flags & cudaStreamNonBlocking) == 0;
  }

  template <class Use>
  auto with_attributes(Use use) {
    const std::scoped_lock hold(lock_);
    return use(attributes_);
  }

  /// What can be captured goes there while it is active. Everything below then refuses.
  [[nodiscard]] StreamCapture& capture() { return capture_; }

  /// The way in for all that the host does not wait for.
  std::shared_ptr<core::Task> submit(core::Command&& command, core::Queue::Events after = {},
                                     core::Ordering ordering = {});
  /// Returns once the command has run.
  void run(core::Command&& command, core::Wait kind = core::Wait::promised);
  /// For what takes its place in the stream's order without being a command.
  core::Queue& queue_in_order();

  /// Null if all that was submitted to this very stream is past.
  [[nodiscard]] std::shared_ptr<core::Task> last() const { return queue_->last(); }
  /// Whether a new command would start at once.
  [[nodiscard]] bool is_clear() const;
  /// Whether `synchronize` would return at once. Makes sure that it soon will be.
  bool query();
  void synchronize();

 private:
  /// Only for the legacy stream.
  [[nodiscard]] const std::shared_ptr<ImplicitOrder>& order() const;
  [[nodiscard]] std::shared_ptr<runtime::SharedQueue> make_queue() const;
  void follow_implicit_work();
  void limit_backlog(const std::shared_ptr<core::Task>& task, std::uint64_t bytes);
  /// What a wait for the stream is a wait for.
  [[nodiscard]] Tasks outstanding_work() const;
  /// For the end of a wait.
  void report_failure();

  Context& context_;
  StreamOptions options_;
  std::shared_ptr<runtime::SharedQueue> shared_ = options_.viewed ? options_.viewed : make_queue();
  std::shared_ptr<core::Queue> queue_ = shared_->core;
  std::atomic<std::uint64_t> backlog_bytes_ = 0;  ///< Since the checkpoint.

  core::SpinLock lock_;
  std::shared_ptr<core::Task> checkpoint_;
  Attributes attributes_;
  StreamCapture capture_{*this, *shared_};
};

/// Resolves the default streams' handles too, and checks that the stream's device is usable.
Stream& stream_of(cudaStream_t handle);

/// Replaces the handle 0 with that of the default stream which the calling code was built for.
cudaStream_t spell_out(cudaStream_t handle);

/// While one exists, the handle 0 stands for the calling thread's own stream.
class PerThreadDefault {
 public:
  PerThreadDefault();
  PerThreadDefault(const PerThreadDefault&) = delete;
  PerThreadDefault& operator=(const PerThreadDefault&) = delete;
  ~PerThreadDefault();

 private:
  cudaStream_t previous_;
};

}  // namespace weft::cuda
