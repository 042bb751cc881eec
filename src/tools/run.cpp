#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/log.hpp"
#include "runtime/installation.hpp"
#include "runtime/runtime.hpp"
#include "tools/commands.hpp"
#include "tools/supervise.hpp"

namespace weft::tools {
namespace {

namespace fs = std::filesystem;

bool icd_file_is_right(const runtime::Installation& here) {
  std::string library;
  std::ifstream file(here.icd_file);
  std::getline(file, library);
  std::error_code missing;
  return library.starts_with('/') && fs::equivalent(library, here.opencl_library, missing);
}

void hide_other_platforms(const runtime::Installation& here) {
  const fs::path folder = fs::path(here.icd_file).parent_path();
  if (icd_file_is_right(here) && std::distance(fs::directory_iterator(folder), {}) == 1) {
    setenv("OCL_ICD_VENDORS", folder.c_str(), /*replace=*/1);
    unsetenv("OCL_ICD_FILENAMES");
    return;
  }
  // ocl-icd also takes a library in the first variable, and the Khronos loader in the second. This
  // is second best, because the latest ocl-icd reads both and then lists Weft twice.
  setenv("OCL_ICD_VENDORS", here.opencl_library.c_str(), /*replace=*/1);
  setenv("OCL_ICD_FILENAMES", here.opencl_library.c_str(), /*replace=*/1);
}

void offer_driver(const runtime::Installation& here) {
  const std::string library = here.driver_folder + "/libcuda.so.1";
  if (access(library.c_str(), R_OK) != 0) {
    fail_with_errno("find", library);
  }
  std::string path = here.driver_folder;
  if (const char* rest = std::getenv("LD_LIBRARY_PATH"); rest != nullptr && *rest != '\0') {
    path += std::string(":") + rest;
  }
  setenv("LD_LIBRARY_PATH", path.c_str(), /*replace=*/1);
  // Otherwise Weft's own APIs would take that driver for a GPU, and go the long way round.
  setenv("WEFT_DEVICE", "cpu", /*replace=*/0);
}

}  // namespace

void refresh_icd_file() try {
  const runtime::Installation here = runtime::find_installation();
  if (!icd_file_is_right(here)) {
    replace_file(here.icd_file, here.opencl_library + '\n', 0644);
  }
} catch (const Error& error) {
  log(LogLevel::warning, "{}", error.what());
}

bool prepare_environment(bool as_driver) {
  // This process cannot see the devices that the driver will add.
  if (!as_driver && std::getenv("WEFT_DEVICE") != nullptr &&
      runtime::Runtime::instance().devices().empty()) {
    return false;  // The runtime has listed the names to choose from.
  }
  const runtime::Installation here = runtime::find_installation();
  if (access(here.opencl_library.c_str(), R_OK) != 0) {
    fail_with_errno("find", here.opencl_library);
  }
  hide_other_platforms(here);
  if (as_driver) {
    offer_driver(here);
  }
  return true;
}

int run(std::span<char* const> command, bool as_driver) {
  return prepare_environment(as_driver) ? become(command) : EXIT_FAILURE;
}

}  // namespace weft::tools
