#pragma once

#include <memory>

#include "api/cuda/shared_event.hpp"
#include "api/cuda/stream.hpp"

namespace weft::cuda {

/// Stands for the point in a stream at which it was last recorded. One that has never been
/// recorded is complete.
class Event {
 public:
  using Handle = cudaEvent_t;
  static constexpr const char* noun = "event";
  static constexpr cudaError_t invalid = cudaErrorInvalidResourceHandle;

  /// `shared` is for an event that other processes can record and wait for.
  Event(Context& context, unsigned flags, std::shared_ptr<SharedEvent> shared = nullptr)
      : context_(context), flags_(flags), shared_(std::move(shared)) {}

  [[nodiscard]] Context& context() const { return context_; }
  [[nodiscard]] bool is_timed() const { return (flags_ & cudaEventDisableTiming) == 0; }
  [[nodiscard]] const std::shared_ptr<SharedEvent>& shared() const { return shared_; }

  void record(Stream& stream);
  /// Records it at a task that is in a stream already.
  void stand_for(std::shared_ptr<core::Task> marker);
  /// Makes the stream's later commands wait for the last record.
  void hold_back(Stream& stream);

  /// Whether it is complete. Makes sure that it soon will be.
  bool query();
  void synchronize();

  /// The marker of this process's last record, or null.
  [[nodiscard]] std::shared_ptr<core::Task> marker() const;

  /// What other languages see of it. Null if it has never been recorded.
  [[nodiscard]] std::shared_ptr<core::Task> end() const;

  /// The host can learn nothing from a record in a capture.
  void refuse_if_captured() const;

 private:
  [[nodiscard]] std::shared_ptr<const CapturedPoint> captured() const;

  Context& context_;
  unsigned flags_;
  std::shared_ptr<SharedEvent> shared_;
  mutable core::SpinLock lock_;
  std::shared_ptr<core::Task> marker_;
  std::shared_ptr<const CapturedPoint> captured_;  ///< If the last record was in a capture.
};

}  // namespace weft::cuda
