#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tools/weftcc/invocation.hpp"

namespace weft::weftcc {

/// The release of CUDA that Weft presents.
inline constexpr int cuda_major = 12;
inline constexpr int cuda_minor = 8;

/// The headers, libraries and tools of one build.
struct Toolkit {
  std::filesystem::path home;  ///< What users name as CUDA_HOME.
  std::string clang;           ///< Compiles CUDA and SYCL files.
  std::string host_compiler;   ///< Compiles all others, and links.

  [[nodiscard]] std::string headers() const { return home / "include"; }
  /// Has Weft's own, and no others, as PREFIX/include might.
  [[nodiscard]] std::string extra_headers() const { return home / "extras"; }
  [[nodiscard]] std::string libraries() const { return home / "lib64"; }
  [[nodiscard]] Words library_flags() const { return {"-L" + libraries()}; }
  [[nodiscard]] std::string sycl_headers() const {
    return home.parent_path() / "include/weft-sycl";
  }
  [[nodiscard]] std::filesystem::path runtimes() const { return home.parent_path() / "lib"; }
  /// Flags to follow all inputs. They link libweft-NAME for each of `names` that the program uses.
  [[nodiscard]] Words link_if_needed(const Words& names) const;
};

Toolkit find_toolkit(const Invocation& call);

/// Whether `flag` is an -I, -isystem or -L that is joined to a folder of NVIDIA's toolkit.
bool names_other_toolkit(std::string_view flag);

/// Drops NVIDIA's folders from the search paths in `call` and in our environment. Makefiles often
/// name /usr/local/cuda outright, and nothing there works with Weft.
void hide_other_toolkits(Invocation& call);

/// The lines of `nvcc -v` from which build systems learn where things are.
std::string describe(const Toolkit& toolkit);

}  // namespace weft::weftcc
