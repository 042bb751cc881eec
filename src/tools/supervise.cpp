#include "tools/supervise.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/file.hpp"
#include "base/log.hpp"

namespace weft::tools {
namespace {

constexpr std::array relayed_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
constexpr timespec patience{.tv_nsec = 20'000'000};
/// A GPU's driver may have started threads that do not block SIGCHLD, and so can swallow it.
constexpr timespec longest_wait{.tv_sec = 1};

struct Child {
  pid_t id = 0;
  bool has_started = false;
};

/// A terminal signals the whole group, but tells only a session's leader that it has hung up.
bool has_reached_child(const siginfo_t& signal) {
  return signal.si_code == SI_KERNEL && signal.si_signo != SIGALRM &&
         (signal.si_signo != SIGHUP || getsid(0) != getpid());
}

Child start(std::span<char* const> command, const sigset_t& mask, bool diverts_output) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    fail_with_errno("run", command[0]);
  }
  const Descriptor reader(ends[0]);
  Descriptor writer(ends[1]);
  const pid_t id = fork();
  if (id < 0) {
    fail_with_errno("run", command[0]);
  }
  if (id == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // The one signal that cannot be relayed.
    sigprocmask(SIG_SETMASK, &mask, nullptr);
    if (diverts_output) {
      dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    const int status = become(command);
    [[maybe_unused]] const auto written = write(writer.get(), "!", 1);
    _exit(status);
  }
  writer = {};
  return {id, read_all(reader.get(), command[0]).empty()};
}

}  // namespace

int become(std::span<char* const> command) {
  execvp(command[0], command.data());
  const int error = errno;
  tell_user(fmt::format("cannot run '{}': {}", command[0], std::strerror(error)));
  return error == ENOENT ? 127 : 126;
}

// The signals stay blocked afterwards, so that a late one does not cut the report short.
Ending supervise(std::span<char* const> command, std::string_view report,
                 const std::function<void()>& meanwhile) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  for (const int signal : relayed_signals) {
    sigaddset(&awaited, signal);
  }
  sigset_t former;
  sigprocmask(SIG_BLOCK, &awaited, &former);
  std::signal(SIGCHLD, SIG_DFL);  // If it were ignored, the status would be lost.
  const Child child = start(command, former, /*diverts_output=*/report == "-");
  std::signal(SIGPIPE, SIG_IGN);

  int status = 0;
  while (waitpid(child.id, &status, WNOHANG) == 0) {
    siginfo_t info{};
    const int signal = sigtimedwait(&awaited, &info, meanwhile ? &patience : &longest_wait);
    if (signal > 0 && signal != SIGCHLD && !has_reached_child(info)) {
      kill(child.id, signal);
    }
    if (meanwhile) {
      meanwhile();
    }
  }
  return {.has_started = child.has_started,
          .exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

int imitate(const Ending& ending) {
  if (ending.signal == 0) {
    return ending.exit_status;
  }
  std::fflush(stdout);
  prctl(PR_SET_DUMPABLE, 0);  // The child's core is the one to keep.
  std::signal(ending.signal, SIG_DFL);
  sigset_t fatal;
  sigemptyset(&fatal);
  sigaddset(&fatal, ending.signal);
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  std::raise(ending.signal);
  return 128 + ending.signal;  // A container's first process cannot kill itself.
}

TemporaryFolder::TemporaryFolder(std::string_view name) {
  const char* const parent = std::getenv("TMPDIR");
  const auto folder =
      std::filesystem::absolute(parent != nullptr && *parent != 0 ? parent : "/tmp");
  std::string pattern = folder / fmt::format("{}-XXXXXX", name);
  if (mkdtemp(pattern.data()) == nullptr) {
    fail_with_errno("make a folder in", folder.string());
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace weft::tools
