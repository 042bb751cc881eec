// Part of the build: writes the manual pages and completion of both commands under a share folder.

#include <array>
#include <cstdlib>
#include <filesystem>

#include "base/file.hpp"
#include "base/log.hpp"
#include "base/settings.hpp"
#include "tools/command_line.hpp"
#include "tools/usage/usage.hpp"
#include "tools/weftcc/options.hpp"
#include "tools/weftcc/sycl/options.hpp"

namespace weft::tools {
namespace {

namespace fs = std::filesystem;

void describe(const fs::path& share, const std::vector<Usage>& forms,
              const std::vector<OptionUsage>& environment) {
  const auto write = [](const fs::path& path, const std::string& text) {
    fs::create_directories(path.parent_path());
    replace_file(path, text);
  };
  const std::string& name = forms.front().command;
  write(share / "man/man1" / (name + ".1"), manual_page(forms, environment));
  write(share / "bash-completion/completions" / name, bash_completion(forms));
}

std::vector<OptionUsage> settings() {
  constexpr std::array<const char*, 1> no_environment{};
  std::vector<OptionUsage> rows;
  for (const auto& setting : describe_settings(parse_settings(no_environment.data()).config)) {
    rows.push_back(
        {{std::string(setting.name)}, "=" + setting.default_value, std::string(setting.help)});
  }
  return rows;
}

}  // namespace
}  // namespace weft::tools

int main(int argc, char** argv) try {
  using namespace weft;
  if (argc != 2) throw std::invalid_argument("name the folder to write to");
  tools::describe(argv[1], {tools::usage()}, tools::settings());
  tools::describe(argv[1], {weftcc::usage(), weftcc::sycl::usage()}, weftcc::environment());
  return EXIT_SUCCESS;
} catch (const std::exception& error) {
  weft::tell_user(error.what());
  return EXIT_FAILURE;
}
