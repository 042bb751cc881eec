#include "runtime/spirv_translator.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>
#include <sstream>

#include "base/config.hpp"
#include "base/error.hpp"
#include "runtime/subprocess.hpp"

namespace weft::runtime {
namespace {

/// Weft's own LLVM reads the bitcode of these releases.
constexpr int oldest_llvm = 15;
constexpr int newest_llvm = 22;

std::string find_on_path(const std::string& name) {
  const char* const path = secure_getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::string program = fmt::format("{}/{}", folder, name);
    if (folder.starts_with('/') && access(program.c_str(), X_OK) == 0) {
      return program;
    }
  }
  return {};
}

const std::string& translator() {
  static const auto* const program = [] {
    auto* const found = new std::string(config().spirv_translator);
    for (int release = newest_llvm; found->empty() && release >= oldest_llvm; --release) {
      *found = find_on_path(fmt::format("llvm-spirv-{}", release));
    }
    if (found->empty()) {
      *found = find_on_path("llvm-spirv");
    }
    return found;
  }();
  return *program;
}

}  // namespace

bool can_translate_spirv() { return access(translator().c_str(), X_OK) == 0; }

std::string translate_spirv(std::string_view module) {
  const std::array<std::string, 6> command{translator(), "-r", "--spirv-target-env=CL2.0",
                                           "/dev/stdin", "-o", "-"};
  ProcessResult result =
      run_process(command, helper_environment(), module, config().build_time_limit);
  if (result.output.empty() || result.status.value_or(0) != 0) {
    fail(Cause::invalid_image, "{} {}.\n{}", translator(),
         result.timed_out ? "ran out of time" : "cannot read the SPIR-V module", result.errors);
  }
  return std::move(result.output);
}

}  // namespace weft::runtime
