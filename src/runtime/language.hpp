#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "runtime/shared_queue.hpp"

namespace weft::runtime {

/// A library's work, as one command.
struct LibraryCall {
  std::string name;  ///< For people, as in a drawing of a graph.
  /// Makes the command for one run: at once on a queue, and at each launch of a graph, on the
  /// launching thread and after the same for the nodes that it depends on.
  std::function<core::Call()> make;

  /// What a queue takes. A library only starts its work, which is never worth waking a device for.
  [[nodiscard]] core::Call make_brief() const {
    core::Call call = make();
    call.is_brief = true;
    return call;
  }

  /// What a graph takes.
  [[nodiscard]] Recorded recorded() const {
    return {name, core::Call{.is_brief = true}, [call = *this] { return call.make_brief(); }};
  }
};

/// An API's handles, as the libraries that are not that API see them. A bad handle, or a call that
/// the API would refuse, fails with a weft::Error.
class Language {
 public:
  enum class Name : std::uint8_t { opencl, cuda, sycl };

  struct Submitted {
    std::shared_ptr<core::Task> task;  ///< Null if the call went into a graph.
    std::shared_ptr<void> event;       ///< The API's own, if it has one for every command.
  };

  /// A new handle of the API's. Releasing it from here passes it to the application.
  using View = std::unique_ptr<void, std::function<void(void*)>>;

  /// Null unless that API's library is loaded.
  static Language* find(Name name);
  /// Loads it if need be.
  static Language& load(Name name);
  /// `language` is never destroyed.
  static void enrol(Name name, Language& language);

  virtual std::shared_ptr<SharedQueue> queue_of(void* queue) = 0;
  virtual core::Device& device_of(void* queue) = 0;
  /// Null for one that was complete from the start.
  virtual std::shared_ptr<core::Event> event_of(void* event) = 0;
  /// Of the queue's context. Only OpenCL has buffers.
  virtual std::shared_ptr<core::Buffer> buffer_of(void* queue, void* buffer);

  /// `context` is the API's own, or null for its choice.
  virtual View view_queue(std::shared_ptr<SharedQueue> queue, void* context) = 0;
  virtual View view_event(std::shared_ptr<core::Event> event, void* context) = 0;
  virtual View view_buffer(std::shared_ptr<core::Buffer> buffer, void* queue);

  /// `after` are the API's events.
  virtual Submitted submit(void* queue, LibraryCall call, std::span<void* const> after) = 0;
  /// For a command of the device's, which only CUDA has libraries to make. Null if it went into a
  /// graph.
  virtual std::shared_ptr<core::Task> submit_step(void* queue, Recorded step);
  /// A new event of the API's, which the application owns.
  virtual void* make_event(void* queue, const Submitted& submitted) = 0;

 protected:
  ~Language() = default;
};

}  // namespace weft::runtime
