#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/task.hpp"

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
};

/// An API's handles, as the libraries that are not that API see them. A bad handle, or a call that
/// the API would refuse, fails with a weft::Error.
class Language {
 public:
  enum class Name : std::uint8_t { opencl, cuda };

  /// Null unless that API's library is loaded.
  static Language* find(Name name);
  /// `language` is never destroyed.
  static void enrol(Name name, Language& language);

  virtual core::Device& device_of(void* queue) = 0;
  /// Of the queue's context.
  virtual std::shared_ptr<core::Buffer> buffer_of(void* queue, void* buffer) = 0;

  /// Returns null if the call went into a graph. `after` are the API's events.
  virtual std::shared_ptr<core::Task> submit(void* queue, LibraryCall call,
                                             std::span<void* const> after) = 0;
  /// A new event of the API's, which the application owns, for a task that `submit` returned.
  virtual void* make_event(void* queue, std::shared_ptr<core::Task> task) = 0;

 protected:
  ~Language() = default;
};

}  // namespace weft::runtime
