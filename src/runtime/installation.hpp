#pragma once

#include <string>

namespace weft::runtime {

/// Where Weft's parts are now. They are found from libweft.so, so the whole folder can be moved.
struct Installation {
  std::string compiler;
  std::string opencl_library;
  std::string driver_folder;  ///< Of Weft's own libcuda.so.1.
  std::string lttng_provider;
  std::string cuda_home;
  std::string icd_file;  ///< Weft's own, not the one that a system package puts in /etc.
};

Installation find_installation();

}  // namespace weft::runtime
