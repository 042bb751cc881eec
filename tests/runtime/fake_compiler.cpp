// Stands in for weft-compiler, and behaves as the request's options tell it to.

#include <fcntl.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <thread>

#include "base/file.hpp"
#include "base/hash.hpp"
#include "image/encoding.hpp"

namespace weft {
namespace {

/// What the application let it inherit, beyond the standard streams and its lifeline.
std::string inheritance() {
  std::string found;
  for (int descriptor = 4; descriptor < 100; ++descriptor) {
    found += fcntl(descriptor, F_GETFD) >= 0 ? "descriptor " : "";
  }
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, nullptr, &blocked);
  found += sigismember(&blocked, SIGTERM) != 0 ? "mask " : "";
  found += std::signal(SIGCHLD, SIG_DFL) == SIG_IGN ? "SIGCHLD " : "";
  found += std::getenv("LD_PRELOAD") != nullptr ? "LD_PRELOAD " : "";
  return found;
}

image::Reply answer(const image::Request& request) {
  const std::string& order = request.options;
  image::Reply reply{.verdict = order == "fail" ? image::Verdict::failed : image::Verdict::built,
                     .log = order == "inheritance" ? inheritance() : "warning: a fake",
                     .image = {.ir = request.source->text},
                     .cacheable = order != "clock",
                     .report = std::to_string(request.lanes)};
  // No two runs have the same listing, which is how tests recognise a cached reply.
  reply.listing = std::to_string(std::chrono::steady_clock::now().time_since_epoch().count());

  if (order == "crash") {
    std::fputs("last words", stderr);
    std::raise(SIGABRT);
  } else if (order == "hang") {
    pause();
  } else if (order == "close and hang") {
    closefrom(0);
    pause();
  } else if (order == "meet") {
    // Waits until a second compiler is running.
    const std::string& folder = request.source->text;
    std::filesystem::create_directory(folder + '/' + std::to_string(getpid()));
    while (std::distance(std::filesystem::directory_iterator(folder), {}) < 2) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  } else if (order == "include") {
    const std::string& path = request.source->text;
    reply.dependencies.push_back({path});
    if (std::filesystem::exists(path)) {
      reply.dependencies.back().hash = content_hash(read_file(path));
    }
  }
  return reply;
}

}  // namespace
}  // namespace weft

int main() {
  const auto request = weft::image::decode_request(weft::read_all(STDIN_FILENO, "the request"));
  weft::write_all(STDOUT_FILENO, encode(weft::answer(request)), "the reply");
}
