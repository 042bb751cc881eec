#include "runtime/installation.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace weft::runtime {

Installation find_installation() {
  static const char inside_this_library = 0;
  Dl_info library{};
  dladdr(&inside_this_library, &library);
  const std::filesystem::path folder =
      std::filesystem::weakly_canonical(library.dli_fname).parent_path();
  // Weft's libcuda.so.1 has a copy of this code.
  const std::filesystem::path prefix = folder.string().ends_with("/lib/weft/driver")
                                           ? folder.parent_path().parent_path().parent_path()
                                           : folder.parent_path();
  return {
      .compiler = prefix / "libexec/weft/weft-compiler",
      .opencl_library = prefix / "lib/libweft-opencl.so",
      .driver_folder = prefix / "lib/weft/driver",
      .lttng_provider = prefix / "lib/weft/libweft-lttng.so",
      // It has the longer name where NVIDIA's toolkit already had the shorter.
      .cuda_home = prefix / (std::filesystem::exists(prefix / "weft-cuda") ? "weft-cuda" : "cuda"),
      .icd_file = prefix / (prefix == "/usr" ? "libexec/weft" : "etc/OpenCL") / "vendors/weft.icd"};
}

}  // namespace weft::runtime
