#include "runtime/subprocess.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>
#include <vector>

#include <fmt/core.h>

#include "base/file.hpp"

namespace weft::runtime {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

std::vector<char*> c_list(std::span<const std::string> words) {
  std::vector<char*> list;
  for (const std::string& word : words) {
    list.push_back(const_cast<char*>(word.c_str()));
  }
  list.push_back(nullptr);
  return list;
}

/// A started process, which is gone and reaped by the time that this is destroyed.
class Child {
 public:
  /// `descriptors`, all above 2, become its descriptors 0 to 3.
  Child(std::span<const std::string> command, std::span<const std::string> environment,
        const std::array<int, 4>& descriptors) {
    const std::string& program = command.front();
    const std::vector<char*> arguments = c_list(command);
    const std::vector<char*> variables = c_list(environment);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int number = 0;
    for (const int descriptor : descriptors) {
      posix_spawn_file_actions_adddup2(&actions, descriptor, number++);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, number);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    // Others that are ignored, as under nohup, stay so: the compiler should outlive them too.
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int error = posix_spawn(&id_, program.c_str(), &actions, &attributes, arguments.data(),
                                  variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
      errno = error;
      fail_with_errno("start", program);
    }
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    if (!has_ended()) {
      kill(id_, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(id_, nullptr, 0));
    }
  }

  bool has_ended() {
    if (!ended_) {
      int status = 0;
      const pid_t reaped = waitpid(id_, &status, WNOHANG);
      ended_ = reaped != 0;  // An error means that the application or the kernel has reaped it.
      if (reaped == id_) {
        status_ = status;
      }
    }
    return ended_;
  }

  [[nodiscard]] std::optional<int> status() const { return status_; }

 private:
  pid_t id_ = 0;
  bool ended_ = false;
  std::optional<int> status_;
};

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) == 0) {
      reader = clear_of_standard_streams(Descriptor(ends[0]));
      writer = clear_of_standard_streams(Descriptor(ends[1]));
    }
    if (!reader || !writer) {
      fail_with_errno("create", "pipe");
    }
  }

  Descriptor reader;
  Descriptor writer;
};

/// Returns false if the time ran out.
///
/// `lifeline` hangs up as the child exits, which gives a prompt wake-up without a signal. It is
/// only a hint, since a fork in another thread can hold the pipe open.
bool wait_for(Child& child, int lifeline, Duration time_limit) {
  const auto start = Clock::now();
  std::chrono::microseconds pause = 20us;
  while (!child.has_ended()) {
    if (std::chrono::duration_cast<Duration>(Clock::now() - start) >= time_limit) {
      return false;
    }
    pollfd hang_up{.fd = lifeline};
    if (poll(&hang_up, 1, /*milliseconds=*/20) > 0) {
      std::this_thread::sleep_for(pause);
      pause = std::min<std::chrono::microseconds>(pause * 2, 20ms);
    }
  }
  return true;
}

}  // namespace

std::vector<std::string> helper_environment() {
  std::vector<std::string> environment;
  for (const char* name : {"PATH", "TMPDIR", "LD_LIBRARY_PATH", "WEFT_LOG"}) {
    if (const char* value = secure_getenv(name)) {
      environment.push_back(fmt::format("{}={}", name, value));
    }
  }
  return environment;
}

ProcessResult run_process(std::span<const std::string> command,
                          std::span<const std::string> environment, std::string_view input,
                          Duration time_limit) {
  // Files, unlike pipes, never fill up or break, so nothing needs pumping.
  const Descriptor in = memory_file("weft-input", input);
  const Descriptor out = memory_file("weft-output");
  const Descriptor errors = memory_file("weft-errors");
  Pipe lifeline;

  Child child(command, environment, {in.get(), out.get(), errors.get(), lifeline.writer.get()});
  lifeline.writer = {};
  if (!wait_for(child, lifeline.reader.get(), time_limit)) {
    return {.timed_out = true};
  }
  return {.output = contents_of(out), .errors = contents_of(errors), .status = child.status()};
}

}  // namespace weft::runtime
