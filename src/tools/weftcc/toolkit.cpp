#include "tools/weftcc/toolkit.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "base/error.hpp"
#include "base/version.hpp"
#include "runtime/installation.hpp"
#include "tools/weftcc/process.hpp"

namespace weft::weftcc {
namespace {

namespace fs = std::filesystem;

/// Its bitcode must be of the LLVM that weft-compiler holds.
constexpr const char* clang_name = "clang++-22";

std::string find_host_compiler(const std::string& named) {
  const char* preferred = std::getenv("NVCC_CCBIN");
  const std::string choice = named.empty() && preferred != nullptr ? preferred : named;
  if (choice.empty()) return is_on_path("g++") ? "g++" : clang_name;
  return fs::is_directory(choice) ? (fs::path(choice) / "g++").string() : choice;
}

/// Whether `path` is among the headers or libraries of NVIDIA's toolkit, in a folder of its own.
/// Its CCCL does not count.
bool is_in_other_toolkit(std::string_view path) {
  std::error_code error;
  for (fs::path folder = fs::canonical(path, error); folder.has_relative_path();
       folder = folder.parent_path()) {
    const fs::path name = folder.filename();
    const fs::path root = folder.parent_path();
    if (name == "cccl") return false;
    if ((name == "include" || name == "lib" || name == "lib64") && root != "/usr" &&
        fs::exists(root / "include/crt/host_config.h", error) &&
        !fs::exists(root / "conda-meta", error)) {
      return true;
    }
  }
  return false;
}

void hide_in_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return;
  Words kept = split_at(':', value);
  std::erase_if(kept, is_in_other_toolkit);
  if (kept.empty()) {
    unsetenv(name);
  } else {
    setenv(name, fmt::format("{}", fmt::join(kept, ":")).c_str(), /*replace=*/1);
  }
}

}  // namespace

Words Toolkit::link_if_needed(const Words& names) const {
  const std::string release(version());
  const std::string major = release.substr(0, release.find('.'));
  Words flags = {"-Wl,--push-state,--as-needed,-Bdynamic"};
  for (const std::string& name : names) {
    // CMake reads this command, and could copy a plain .so into links that have no use for it.
    const fs::path library = runtimes() / fmt::format("libweft-{}.so.{}", name, major);
    if (fs::exists(library)) append(flags, {"-Xlinker", library});
  }
  flags.emplace_back("-Wl,--pop-state");
  return flags;
}

Toolkit find_toolkit(const Invocation& call) {
  if (!is_on_path(clang_name)) {
    fail(Cause::system, "cannot find {} on PATH. Install the package clang-22", clang_name);
  }
  return {.home = runtime::find_installation().cuda_home,
          .clang = clang_name,
          .host_compiler = find_host_compiler(call.host_compiler)};
}

bool names_other_toolkit(std::string_view flag) {
  for (const std::string_view prefix : {"-I", "-isystem", "-L"}) {
    if (flag.starts_with(prefix)) return is_in_other_toolkit(flag.substr(prefix.size()));
  }
  return false;
}

void hide_other_toolkits(Invocation& call) {
  for (const std::string& flag : call.source_flags + call.host_flags) {
    if (!names_other_toolkit(flag) || flag.starts_with("-L")) continue;
    const std::string_view prefix = flag.starts_with("-I") ? "-I" : "-isystem";
    call.hidden_header_folders.push_back(flag.substr(prefix.size()));
  }
  std::erase_if(call.source_flags, names_other_toolkit);
  std::erase_if(call.host_flags, names_other_toolkit);
  std::erase_if(call.library_folders, is_in_other_toolkit);
  for (Input& input : call.inputs) {
    // Such as /usr/local/cuda/lib64/libcudart.so, which then means Weft's.
    if (input.kind != InputKind::object || !is_in_other_toolkit(input.text)) continue;
    const std::string name = fs::path(input.text).filename();
    if (name.starts_with("lib")) input = {InputKind::library, name.substr(3, name.find('.') - 3)};
  }
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    hide_in_variable(name);
  }
}

std::string describe(const Toolkit& toolkit) {
  const char* path = std::getenv("PATH");
  return fmt::format(
      "#$ TOP={0}\n#$ NVVMIR_LIBRARY_DIR={0}/nvvm/libdevice\n#$ PATH={1}\n#$ INCLUDES={2}\n"
      "#$ LIBRARIES={3}\n",
      toolkit.home.string(), path != nullptr ? path : "",
      join_words(Words{"-I" + toolkit.headers()}), join_words(toolkit.library_flags()));
}

}  // namespace weft::weftcc
