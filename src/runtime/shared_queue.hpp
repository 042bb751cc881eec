#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/executable_graph.hpp"
#include "core/queue.hpp"

namespace weft::runtime {

/// A command on its way into a graph, which may be another language's.
struct Recorded {
  std::string name;  ///< For people, as in a drawing of the graph.
  core::Command command;
  std::function<core::Call()> make_call;  ///< As in core::Operation.
};

/// Takes a queue's commands into a graph. Its refusals are weft::Errors.
class Recorder {
 public:
  virtual ~Recorder() = default;

  /// The new node follows `after`, which must be of the same graph, and what the queue's order
  /// says.
  virtual core::NodeName record(Recorded step, std::span<const core::NodeName> after,
                                core::Ordering ordering) = 0;
  [[nodiscard]] virtual std::uint64_t graph_id() const = 0;

 protected:
  void require_own(std::span<const core::NodeName> nodes) const;
};

/// What the views of one queue have in common, whichever languages they are in. Thread-safe.
class SharedQueue {
 public:
  SharedQueue(core::Device& device, core::Queue::Options options)
      : core(std::make_shared<core::Queue>(device, std::move(options))) {}
  SharedQueue(const SharedQueue&) = delete;
  SharedQueue& operator=(const SharedQueue&) = delete;
  virtual ~SharedQueue() = default;

  /// As those of core::Queue, for a queue that is not being recorded.
  std::shared_ptr<core::Task> enqueue(core::Command&& command, core::Queue::Events after = {},
                                      core::Ordering ordering = {}) {
    before_command();
    std::shared_ptr<core::Task> task = core->enqueue(std::move(command), after, ordering);
    after_command();
    return task;
  }
  std::shared_ptr<core::Task> run(core::Command&& command, core::Queue::Events after = {}) {
    before_command();
    return core->run(std::move(command), after);
  }

  /// For the order that the queue's maker keeps between it and others.
  virtual void before_command() {}
  virtual void after_command() {}

  [[nodiscard]] bool is_recorded() const { return is_recorded_.load(std::memory_order_relaxed); }
  /// Null if commands are to run.
  [[nodiscard]] std::shared_ptr<Recorder> recorder() const {
    return is_recorded() ? find_recorder() : nullptr;
  }
  /// Fails if the queue has a recorder already.
  void begin_recording(std::shared_ptr<Recorder> recorder);
  void end_recording();
  /// Refuses to do `what` to a queue that is being recorded.
  void require_running(const char* what) const;

  const std::shared_ptr<core::Queue> core;

 private:
  [[nodiscard]] std::shared_ptr<Recorder> find_recorder() const;

  std::atomic<bool> is_recorded_ = false;
  mutable core::SpinLock lock_;
  std::shared_ptr<Recorder> recorder_;
};

}  // namespace weft::runtime
