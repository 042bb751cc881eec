#pragma once

#include <cstdint>
#include <memory>
#include <span>

namespace weft::core {

class Task;

/// A task's place in a pipeline. Only the device knows what the numbers mean.
struct Ticket {
  std::uint32_t lane = 0;
  std::uint64_t number = 0;
};

/// The part of a device that keeps its own order, as a GPU's streams do. It takes a task as soon as
/// it has taken those that the task follows, so the host is never between two of them.
///
/// Once it has taken a task, it may fail it only together with all the unfinished ones.
class Pipeline {
 public:
  enum class Interest : std::uint8_t {
    own_end,  ///< Someone may ask for the task's end, which later work must not hide.
    prompt,   ///< Also, something is held up until the host has learnt of it.
  };

  /// As Device::submit, but also for a command that does nothing, and the task is to run after the
  /// holders of `after`, and to be completed after them.
  virtual Ticket issue(std::shared_ptr<Task> task, std::span<const Ticket> after) = 0;

  /// Takes no lock. The task may have ended.
  virtual void heed(Ticket ticket, Interest interest) = 0;

 protected:
  ~Pipeline() = default;
};

}  // namespace weft::core
