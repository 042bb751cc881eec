#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/launcher.hpp"
#include "base/log.hpp"
#include "base/settings.hpp"
#include "tools/check/gathering.hpp"
#include "tools/check/plan.hpp"
#include "tools/check/verdict.hpp"

namespace weft::tools {
namespace {

namespace fs = std::filesystem;

/// Where the JSON goes. It is settled before the run, so that a bad path wastes no work.
class JsonOutput {
 public:
  explicit JsonOutput(const std::string& name) : path_(name) {
    if (name == "-") {
      // The program's output joins its errors, and leaves the JSON by itself.
      stream_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
      dup2(STDERR_FILENO, STDOUT_FILENO);
      return;
    }
    const bool is_device = fs::exists(path_) && !fs::is_regular_file(path_);
    if (fs::is_directory(path_)) {
      fail(Cause::invalid_value, "cannot write '{}': it is a folder", name);
    }
    if (const auto rank = launched_rank(); rank && !is_device) {
      path_.replace_extension(*rank + path_.extension().string());
    }
    if (access((is_device ? path_ : fs::absolute(path_).parent_path()).c_str(), W_OK) != 0) {
      fail_with_errno("write", name);
    }
  }

  void write(std::string_view json) const {
    if (path_ == "-") {
      write_all(stream_.get(), json, "standard output");
    } else {
      write_file(path_, json);
    }
  }

 private:
  fs::path path_;
  Descriptor stream_;
};

Verdict watch(std::span<char* const> command, const Checks& checks) {
  const TemporaryFolder folder("weft-check");
  setenv("WEFT_CHECK", to_string(checks).c_str(), /*replace=*/1);
  setenv("WEFT_CHECK_DIR", folder.path().c_str(), /*replace=*/1);
  Gathering gathering(folder.path());
  const auto show_news = [&gathering] {
    for (const check::Finding& finding : gathering.take_news()) {
      tell_user(check::to_text(finding));
    }
  };
  const Ending ending = supervise(command, show_news);
  show_news();
  return {.command = {command.begin(), command.end() - 1},
          .checks = checks,
          .processes = gathering.processes(),
          .ending = ending,
          .findings = gathering.totals()};
}

}  // namespace

Checks choose_checks(const std::string& only, const std::string& skip) {
  Checks checks = parse_checks(only);
  const Checks skipped = parse_checks(skip);
  for (const auto field : {&Checks::memory, &Checks::uninitialised, &Checks::barriers,
                           &Checks::leaks, &Checks::races, &Checks::order}) {
    checks.*field &= !(skipped.*field);
  }
  if (!checks.any()) {
    fail(Cause::invalid_value, "that leaves nothing to check");
  }
  return checks;
}

int run_checked(std::span<char* const> command, const CheckPlan& plan) {
  if (const std::string& device = config().device; !device.empty() && !device.starts_with("cpu")) {
    fail(Cause::unsupported, "kernels are checked only on the CPU, not on '{}'. Use --device cpu",
         device);
  }
  std::optional<JsonOutput> json;
  if (!plan.json_file.empty()) {
    json.emplace(plan.json_file);
  }
  if (!prepare_environment(plan.as_driver)) {
    return EXIT_FAILURE;
  }
  const Verdict verdict = watch(command, plan.checks);
  if (verdict.ending.has_started) {
    tell_user(summary_of(verdict));
  }
  if (json) {
    json->write(json_of(verdict));
  }
  const bool has_failed = !verdict.findings.empty() && plan.fault_status != 0;
  // A shell stops its script only if the command itself dies of the interrupt.
  return has_failed && verdict.ending.signal != SIGINT ? plan.fault_status
                                                       : imitate(verdict.ending);
}

}  // namespace weft::tools
