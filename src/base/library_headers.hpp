#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace weft {

/// Whether a source file is the system's, Weft's or a well-known library's. A report names the line
/// that called into such a file, since that is the one its reader can change.
inline bool is_library_header(std::string_view path) {
  constexpr auto folders = std::to_array<std::string_view>(
      {"/usr/include/", "/include/c++/", "/include/cccl/", "/include/CL/", "/include/cub/",
       "/include/cuda/", "/include/sycl/", "/include/thrust/", "/include/weft", "/cuda/include/",
       "/lib/clang/"});
  return std::ranges::any_of(folders, [&](auto folder) { return path.find(folder) != path.npos; });
}

}  // namespace weft
