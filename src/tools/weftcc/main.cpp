#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "base/version.hpp"
#include "tools/weftcc/build.hpp"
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

int run_as_nvcc(const Words& command_line) {
  Words arguments = flags_in("NVCC_PREPEND_FLAGS");
  append(arguments, command_line);
  append(arguments, flags_in("NVCC_APPEND_FLAGS"));
  Invocation call = parse(arguments, read_file);
  if (call.goal < Goal::architectures) return build(std::move(call));
  write_file("-", call.goal == Goal::help      ? help_text()
                  : call.goal == Goal::version ? version_text()
                  : call.goal == Goal::codes   ? architecture_list("sm")
                                               : architecture_list("compute"));
  return EXIT_SUCCESS;
}

int dispatch(const std::filesystem::path& name, const Words& arguments) {
  if (name.filename() == "nvcc") return run_as_nvcc(arguments);
  if (!arguments.empty() && arguments.front() == sycl::launcher_flag) {
    return sycl::launch({arguments.begin() + 1, arguments.end()});
  }
  if (!is_in_clangs_style(arguments, read_file)) return run_as_nvcc(arguments);
  sycl::build(sycl::parse(arguments, read_file));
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
