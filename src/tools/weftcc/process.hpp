#pragma once

#include <sys/types.h>

#include <exception>
#include <optional>
#include <string>

#include "base/file.hpp"
#include "tools/weftcc/words.hpp"

namespace weft::weftcc {

/// Ends the build when its cause has already been shown, or when a signal asks for that.
struct Stopped : std::exception {};

/// From now on, a signal to stop makes Process::wait throw, so that temporary files are removed.
void defer_signals();
/// Dies of the signal that was deferred, if there was one.
void honour_deferred_signal();

/// Descriptors for a new process. Without one, it shares ours.
struct Streams {
  const Descriptor* output = nullptr;
  const Descriptor* errors = nullptr;
  const Descriptor* extra = nullptr;  ///< It can open this as `extra_path`.

  static constexpr const char* extra_path = "/dev/fd/3";
};

/// A running tool, which is stopped if nobody has waited for it.
class Process {
 public:
  explicit Process(const Words& command, const Streams& streams = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Returns its exit status, and fails if it crashed.
  [[nodiscard]] int wait();

 private:
  std::string name_;
  std::optional<pid_t> id_;
};

/// A tool that starts before the last of its input exists, and reads that from `extra_path`.
class FedProcess {
 public:
  explicit FedProcess(const Words& command, const Descriptor* errors = nullptr);

  /// Hands over that input, and then does as Process::wait.
  [[nodiscard]] int finish(std::string_view input);

 private:
  Descriptor writer_;
  std::optional<Process> process_;  ///< Last, so that it is stopped before it sees the pipe close.
};

struct Captured {
  int status;
  std::string output;
  std::string errors;
};

/// Runs a tool to its end, and shows nothing.
Captured capture(const Words& command);

bool is_on_path(const std::string& program);

}  // namespace weft::weftcc
