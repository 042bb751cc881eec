#include "tools/weftcc/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "base/error.hpp"

namespace weft::weftcc {
namespace {

volatile std::sig_atomic_t deferred_signal = 0;

}  // namespace

void defer_signals() {
  struct sigaction defer{};
  defer.sa_handler = [](int number) { deferred_signal = number; };
  for (const int number : {SIGHUP, SIGINT, SIGTERM}) {
    if (std::signal(number, SIG_IGN) != SIG_IGN) sigaction(number, &defer, nullptr);
  }
  // Unlike an ignored signal, a handled one is back to its default in the tools that we start.
  std::signal(SIGPIPE, [](int) {});
  std::signal(SIGCHLD, SIG_DFL);
}

void honour_deferred_signal() {
  if (deferred_signal == 0) return;
  std::signal(deferred_signal, SIG_DFL);
  std::raise(deferred_signal);
}

Process::Process(const Words& command, const Streams& streams) : name_(command.front()) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = STDOUT_FILENO;
  for (const Descriptor* stream : {streams.output, streams.errors, streams.extra}) {
    if (stream != nullptr) posix_spawn_file_actions_adddup2(&actions, stream->get(), number);
    ++number;
  }
  pid_t id = 0;
  const int error = posix_spawnp(&id, name_.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    fail_with_errno("run", name_);
  }
  id_ = id;
}

Process::~Process() {
  if (!id_) return;
  kill(*id_, SIGTERM);
  TEMP_FAILURE_RETRY(waitpid(*id_, nullptr, 0));
}

int Process::wait() {
  int status = 0;
  while (deferred_signal == 0 && id_) {
    if (waitpid(*id_, &status, 0) == id_) {
      id_.reset();
    } else if (errno != EINTR) {
      fail_with_errno("wait for", name_);
    }
  }
  if (deferred_signal != 0) throw Stopped();
  if (WIFSIGNALED(status)) {
    fail(Cause::system, "'{}' was ended by a signal: {}", name_, strsignal(WTERMSIG(status)));
  }
  return WEXITSTATUS(status);
}

FedProcess::FedProcess(const Words& command, const Descriptor* errors) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("create", "pipe");
  const Descriptor reader(ends[0]);
  writer_ = Descriptor(ends[1]);
  process_.emplace(command, Streams{.errors = errors, .extra = &reader});
}

int FedProcess::finish(std::string_view input) {
  try {
    write_all(writer_.get(), input, "the host pass");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The tool has failed, or has no use for it. Its status tells which.
  }
  writer_ = {};
  return process_->wait();
}

Captured capture(const Words& command) {
  const Descriptor output = memory_file("output");
  const Descriptor errors = memory_file("errors");
  const int status = Process(command, {.output = &output, .errors = &errors}).wait();
  return {status, contents_of(output), contents_of(errors)};
}

bool is_on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  for (const std::string& folder : split_at(':', path != nullptr ? path : "/bin:/usr/bin")) {
    if (access(fmt::format("{}/{}", folder, program).c_str(), X_OK) == 0) return true;
  }
  return false;
}

}  // namespace weft::weftcc
