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
  std::string clang;           ///< Compiles CUDA files.
  std::string host_compiler;   ///< Compiles all others, and links.

  [[nodiscard]] std::string headers() const { return home / "include"; }
  /// Has Weft's own, and no others, as PREFIX/include might.
  [[nodiscard]] std::string extra_headers() const { return home / "extras"; }
  [[nodiscard]] std::string libraries() const { return home / "lib64"; }
  [[nodiscard]] Words library_flags() const { return {"-L" + libraries()}; }
};

Toolkit find_toolkit(const Invocation& call);

/// Drops NVIDIA's folders from the search paths in `call` and in our environment. Makefiles often
/// name /usr/local/cuda outright, and nothing there works with Weft.
void hide_other_toolkits(Invocation& call);

/// The lines of `nvcc -v` from which build systems learn where things are.
std::string describe(const Toolkit& toolkit);

}  // namespace weft::weftcc
