#include "runtime/installation.hpp"

#include <dlfcn.h>

#include <filesystem>

namespace weft::runtime {

Installation find_installation() {
  static const char inside_this_library = 0;
  Dl_info library{};
  dladdr(&inside_this_library, &library);
  const std::filesystem::path prefix =
      std::filesystem::weakly_canonical(library.dli_fname).parent_path().parent_path();
  return {
      .compiler = prefix / "libexec/weft/weft-compiler",
      .opencl_library = prefix / "lib/libweft-opencl.so",
      // It has the longer name where NVIDIA's toolkit already had the shorter.
      .cuda_home = prefix / (std::filesystem::exists(prefix / "weft-cuda") ? "weft-cuda" : "cuda"),
      .icd_file = prefix / (prefix == "/usr" ? "libexec/weft" : "etc/OpenCL") / "vendors/weft.icd"};
}

}  // namespace weft::runtime
