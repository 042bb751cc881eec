#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/log.hpp"
#include "runtime/installation.hpp"
#include "runtime/runtime.hpp"
#include "tools/commands.hpp"

namespace weft::tools {

void refresh_icd_file() {
  const runtime::Installation here = runtime::find_installation();
  try {
    const std::string contents = read_file(here.icd_file);
    std::error_code missing;
    if (!std::filesystem::equivalent(contents.substr(0, contents.find('\n')), here.opencl_library,
                                     missing)) {
      replace_file(here.icd_file, here.opencl_library + '\n', 0644);
    }
  } catch (const Error& error) {
    log(LogLevel::warning, "{}", error.what());
  }
}

int run(std::span<char* const> command) {
  if (std::getenv("WEFT_DEVICE") != nullptr && runtime::Runtime::instance().devices().empty()) {
    return EXIT_FAILURE;  // The runtime has listed the names to choose from.
  }
  const std::string library = runtime::find_installation().opencl_library;
  if (access(library.c_str(), R_OK) != 0) {
    fail_with_errno("find", library);
  }
  // Naming the library, not a folder of .icd files, works wherever the installation has moved.
  // ocl-icd loads just the library in OCL_ICD_VENDORS. The Khronos loader finds no folder there,
  // and loads just the library in OCL_ICD_FILENAMES.
  setenv("OCL_ICD_VENDORS", library.c_str(), /*replace=*/1);
  setenv("OCL_ICD_FILENAMES", library.c_str(), /*replace=*/1);

  execvp(command[0], command.data());
  const int error = errno;
  tell_user(fmt::format("cannot run '{}': {}", command[0], std::strerror(error)));
  return error == ENOENT ? 127 : 126;  // As a shell does.
}

}  // namespace weft::tools
