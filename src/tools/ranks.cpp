#include "tools/ranks.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"
#include "runtime/installation.hpp"
#include "tools/commands.hpp"

namespace weft::tools {
namespace {

/// The gist of what a failed weft-ranks wrote.
std::string explain(int status, const std::string& output) {
  constexpr std::string_view loader_says = "error while loading shared libraries: ";
  if (const std::size_t found = output.find(loader_says); found != std::string::npos) {
    const std::size_t name = found + loader_says.size();
    return fmt::format(
        "the library {} is missing. Install the MPI and UCX that Weft was built with",
        output.substr(name, output.find(':', name) - name));
  }
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
    return "MPI did not start in a minute. Under a launcher, every rank must run this command";
  }
  const std::size_t start = std::min(output.find_first_not_of("-* \n"), output.size());
  return "MPI could not start: " + output.substr(start, output.find('\n', start) - start);
}

std::string find_helper() {
  if (!WEFT_HAS_MPI) {
    fail(Cause::unsupported, "Weft was built without MPI");
  }
  return std::filesystem::path(runtime::find_installation().compiler)
      .replace_filename("weft-ranks");
}

/// Runs weft-ranks, and returns its answer. It gets our descriptors, which a launcher may need.
std::string ask_helper(std::string question) {
  std::string program = find_helper();
  const Descriptor answer = memory_file("answer");
  const Descriptor output = memory_file("output");
  fcntl(answer.get(), F_SETFD, 0);
  std::string number = std::to_string(answer.get());

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.get(), STDERR_FILENO);
  const std::array<char*, 4> words{program.data(), question.data(), number.data(), nullptr};
  pid_t child = 0;
  std::signal(SIGCHLD, SIG_DFL);  // If it was ignored, there would be no status.
  const int error = posix_spawn(&child, program.c_str(), &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    errno = error;
    fail_with_errno("run", program);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (status != 0) {
    fail(Cause::system, "{}", explain(status, contents_of(output)));
  }
  return contents_of(answer);
}

Json verdict(std::string_view name, bool is_chosen, std::string_view reason) {
  return {{"name", name}, {"chosen", is_chosen}, {"reason", reason}};
}

Json without_routes(std::string_view obstacle) {
  return {{"ranks", 0},
          {"transports",
           {verdict("shm", false, obstacle), verdict("ucx", false, obstacle),
            verdict("mpi", false, obstacle)}},
          {"routes", Json::array()}};
}

Json with_routes(const Json& routes) {
  // Rank 0's route to itself has all that is in use. Its reason is for messages, then for windows.
  const Json& own = routes[0];
  const bool has_shm = own["windows"].get<std::string>().starts_with("shm");
  const bool has_ucx = own["messages"].get<std::string>().starts_with("ucx");
  const std::string reason = own["reason"];
  const std::size_t cut = reason.rfind("; ");
  const std::string for_messages = reason.substr(0, cut);
  const Json transports{
      verdict("shm", has_shm,
              has_shm ? "ranks of one node can reach each other's windows by loads and stores"
                      : reason.substr(cut + 2)),
      verdict("ucx", has_ucx, for_messages),
      verdict("mpi", !has_ucx, has_ucx ? "UCX carries the messages" : for_messages)};
  return {{"ranks", routes.size()}, {"transports", transports}, {"routes", routes}};
}

}  // namespace

std::optional<Json> describe_ranks() try {
  const std::string text = ask_helper("routes");
  if (text.empty()) {
    return std::nullopt;
  }
  const Json answer = Json::parse(text);
  return answer.contains("routes") ? with_routes(answer["routes"])
                                   : without_routes(answer["obstacle"].get<std::string>());
} catch (const Error& error) {
  if (find_job_place().rank > 0) {
    return std::nullopt;
  }
  return without_routes(error.what());
}

int bench_comm(const BenchOrder& order) {
  try {
    ask_helper("load");
  } catch (const Error& error) {
    fail(error.cause(), "cannot measure communication: {}", error.what());
  }
  const std::string program = find_helper();
  execl(program.c_str(), program.c_str(), "bench", nlohmann::json(order).dump().c_str(), nullptr);
  fail_with_errno("run", program);
}

}  // namespace weft::tools
