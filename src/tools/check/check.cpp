#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/launcher.hpp"
#include "base/log.hpp"
#include "base/settings.hpp"
#include "tools/check/check.hpp"
#include "tools/check/gathering.hpp"
#include "tools/check/verdict.hpp"

namespace weft::tools {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) {
  std::array<char, 4> bytes{};
  std::ifstream(path).read(bytes.data(), bytes.size());
  const std::string_view start(bytes.data(), bytes.size());
  return start.starts_with("#!") || start == "\177ELF";
}

/// It is settled before the run, so that a bad path wastes no work.
std::string path_of_json(const std::string& name) {
  if (name.empty() || name == "-") {
    return name;
  }
  fs::path path = name;
  if (fs::is_directory(path)) {
    fail(Cause::invalid_value, "cannot write '{}': it is a folder", name);
  }
  const bool is_device = fs::exists(path) && !fs::is_regular_file(path);
  if (!is_device && is_program(path)) {
    fail(Cause::invalid_value, "cannot write '{}': it is a program. Give --json a file's name",
         name);
  }
  if (const JobPlace place = find_job_place(); place.is_launched() && !is_device) {
    path.replace_extension(std::to_string(place.rank) + path.extension().string());
  }
  if (access((is_device ? path : fs::absolute(path).parent_path()).c_str(), W_OK) != 0) {
    fail_with_errno("write", name);
  }
  return path.string();
}

Verdict watch(std::span<char* const> command, const CheckOrder& order) {
  const TemporaryFolder folder("weft-check");
  setenv("WEFT_CHECK", to_string(order.checks).c_str(), /*replace=*/1);
  setenv("WEFT_CHECK_DIR", folder.path().c_str(), /*replace=*/1);
  Gathering gathering(folder.path());
  const auto show_news = [&gathering] {
    for (const check::Finding& finding : gathering.take_news()) {
      tell_user(check::to_text(finding));
    }
  };
  const Ending ending = supervise(command, order.json_file, show_news);
  show_news();
  return {.command = {command.begin(), command.end() - 1},
          .checks = order.checks,
          .processes = gathering.processes(),
          .job_ranks = find_job_place().is_launched() ? 0 : gathering.job_ranks(),
          .ending = ending,
          .findings = gathering.totals(),
          .unrecorded = gathering.unrecorded()};
}

}  // namespace

int run_checked(std::span<char* const> command, const CheckOrder& order) {
  if (const std::string& device = config().device; !device.empty() && !device.starts_with("cpu")) {
    fail(Cause::unsupported, "kernels are checked only on the CPU, not on '{}'. Use --device cpu",
         device);
  }
  const std::string json_path = path_of_json(order.json_file);
  if (!prepare_environment(order.as_driver)) {
    return EXIT_FAILURE;
  }
  const Verdict verdict = watch(command, order);
  if (!verdict.ending.has_started) {
    return verdict.ending.exit_status;
  }
  tell_user(summary_of(verdict));
  if (!json_path.empty()) {
    write_file(json_path, json_of(verdict));
  }
  const bool has_failed = verdict.faults() != 0 && order.fault_status != 0;
  // A shell stops its script only if the command itself dies of the interrupt.
  return has_failed && verdict.ending.signal != SIGINT ? order.fault_status
                                                       : imitate(verdict.ending);
}

}  // namespace weft::tools
