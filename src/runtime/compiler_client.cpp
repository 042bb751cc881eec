#include "runtime/compiler_client.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "image/encoding.hpp"
#include "runtime/installation.hpp"
#include "runtime/subprocess.hpp"
#include "runtime/trace/builds.hpp"

namespace weft::runtime {
namespace {

/// Changes whenever the compiler does: its first page holds the linker's build id.
std::string identity_of(const std::string& compiler) {
  const Descriptor file(open(compiler.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  std::array<char, 4096> first_page{};
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 ||
      read(file.get(), first_page.data(), first_page.size()) < 0) {
    fail(Cause::system,
         "cannot find Weft's compiler at '{}': {}. Install Weft again, or set WEFT_COMPILER to "
         "the path of weft-compiler",
         compiler, std::generic_category().message(errno));
  }
  return fmt::format("{} {} {}", content_hash({first_page.data(), first_page.size()}),
                     status.st_size, status.st_mtime);
}

std::string explain_silence(const ProcessResult& result) {
  const int status = result.status.value_or(0);
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) {
    return "Weft's compiler was killed, perhaps for lack of memory";
  }
  if (WIFSIGNALED(status)) {
    return fmt::format("Weft's compiler crashed ({}). That is a fault in Weft, not in the program",
                       strsignal(WTERMSIG(status)));
  }
  if (WEXITSTATUS(status) != 0) {
    return fmt::format("Weft's compiler exited with status {} and no reply", WEXITSTATUS(status));
  }
  return "Weft's compiler crashed or ended with no reply";
}

}  // namespace

CompilerClient::CompilerClient(const Config& config)
    : program_(config.compiler.empty() ? find_installation().compiler : config.compiler),
      time_limit_(config.build_time_limit),
      forced_lanes_(config.cpu_lanes),
      cache_(config) {}

image::Reply CompilerClient::compile(const image::Request& request) const try {
  if (request.lanes == 0 && forced_lanes_ != 0) {
    image::Request forced = request;
    forced.lanes = forced_lanes_;
    return find_or_build(forced);
  }
  return find_or_build(request);
} catch (const Error& error) {
  return {.verdict = image::Verdict::failed, .log = fmt::format("error: {}\n", error.what())};
}

image::Reply CompilerClient::find_or_build(const image::Request& request) const {
  trace::BuildScope traced(request);
  const std::string encoded = image::encode(request);
  const std::string key = content_hash(identity_of(program_) + content_hash(encoded));
  if (std::optional<image::Reply> cached = cache_.find(key)) {
    log(LogLevel::info, "found program {} in the kernel cache", key);
    traced.end(trace::Built::Origin::cache, *cached);
    return std::move(*cached);
  }
  const auto start = std::chrono::steady_clock::now();
  image::Reply reply = build(encoded);
  traced.end(trace::Built::Origin::compiler, reply);
  log(LogLevel::info, "ran the compiler on program {} for {}", key,
      to_string(std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now() - start)));
  if (reply.verdict == image::Verdict::built && reply.cacheable) {
    cache_.store(key, reply);
  }
  return reply;
}

image::Reply CompilerClient::build(std::string_view request) const {
  const ProcessResult result =
      run_process({&program_, 1}, helper_environment(), request, time_limit_);
  if (result.timed_out) {
    fail(Cause::out_of_resources,
         "the build was stopped at its time limit of {}. Set WEFT_BUILD_TIME_LIMIT to allow more",
         to_string(time_limit_));
  }
  // The reply's checksum is what shows success, since the exit status may be lost.
  try {
    image::Reply reply = image::decode_reply(result.output);
    if (!result.errors.empty()) {
      log(LogLevel::debug, "the compiler said:\n{}", result.errors);
    }
    return reply;
  } catch (const Error&) {
    fail(Cause::internal, "{}.\n{}", explain_silence(result), result.errors);
  }
}

}  // namespace weft::runtime
