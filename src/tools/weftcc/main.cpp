#include <cstdio>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/version.hpp"
#include "tools/weftcc/build.hpp"
#include "tools/weftcc/nvrtc/serve.hpp"
#include "tools/weftcc/options.hpp"
#include "tools/weftcc/parse.hpp"
#include "tools/weftcc/process.hpp"
#include "tools/weftcc/style.hpp"
#include "tools/weftcc/sycl/build.hpp"
#include "tools/weftcc/sycl/parse.hpp"
#include "tools/weftcc/toolkit.hpp"

namespace weft::weftcc {
namespace {

Words flags_in(const char* variable) {
  const char* text = std::getenv(variable);
  return split_words(text != nullptr ? text : "");
}

/// Build systems know a CUDA compiler and its release by the exact words in these lines.
std::string version_text() {
  return fmt::format(
      "weftcc {0}, in place of nvcc: NVIDIA (R) Cuda compiler driver\n"
      "Cuda compilation tools, release {1}.{2}, V{1}.{2}.0\n",
      version(), cuda_major, cuda_minor);
}

std::string architecture_list(std::string_view prefix) {
  std::string text;
  for (const std::uint32_t number : architectures) {
    if (number >= Invocation().compute_capability()) text += fmt::format("{}_{}\n", prefix, number);
  }
  return text;
}

/// An options file may be a pipe, and is needed once to choose the style and once to parse.
std::string read_once(const std::string& path) {
  static std::map<std::string, std::string> texts;
  if (!texts.contains(path)) texts.emplace(path, read_file(path));
  return texts.at(path);
}

int run_as_nvcc(const Words& arguments) {
  Invocation call = parse(arguments, read_once);
  if (call.goal < Goal::architectures) return build(std::move(call));
  write_file("-", call.goal == Goal::help      ? help_text(usage())
                  : call.goal == Goal::version ? version_text()
                  : call.goal == Goal::codes   ? architecture_list("sm")
                                               : architecture_list("compute"));
  return EXIT_SUCCESS;
}

int dispatch(const std::filesystem::path& name, const Words& arguments) {
  if (name.filename() == "weft-rtc") {
    nvrtc::serve();
    return EXIT_SUCCESS;
  }
  const Words for_nvcc = flags_in("NVCC_PREPEND_FLAGS") + arguments + flags_in("NVCC_APPEND_FLAGS");
  if (name.filename() == "nvcc") return run_as_nvcc(for_nvcc);
  if (!arguments.empty() && arguments.front() == sycl::launcher_flag) {
    return sycl::launch({arguments.begin() + 1, arguments.end()});
  }
  if (!is_in_clangs_style(arguments, for_nvcc, read_once)) return run_as_nvcc(for_nvcc);
  sycl::build(sycl::parse(arguments, read_once));
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace weft::weftcc

int main(int argc, char** argv) {
  using namespace weft::weftcc;
  defer_signals();
  int status = EXIT_FAILURE;
  try {
    status = dispatch(argv[0], {argv + 1, argv + argc});
  } catch (const Stopped&) {
    status = EXIT_FAILURE;
  } catch (const std::exception& error) {
    fmt::print(stderr, "weftcc: error: {}\n", error.what());
  }
  honour_deferred_signal();
  return status;
}
