#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/file.hpp"

/// Native code as files in the kernel cache. perf and valgrind find symbols only in a file with a
/// name, and perf looks for it when the process has gone. Trouble with the disk is never an error.
namespace weft::cpu {

/// A file with some code in it, which nothing else in this process has loaded. The loader takes
/// one file for one object, and each load of a program needs its own variables.
struct CodeFile {
  struct Clear {
    void operator()(std::atomic_flag* flag) const { flag->clear(); }
  };
  using Claim = std::unique_ptr<std::atomic_flag, Clear>;

  Claim claim;  ///< It must last for as long as the file is loaded.
  Descriptor descriptor;
  std::optional<std::string> path;  ///< Empty if another user could make it lead elsewhere.
};

/// Empty if the cache cannot hold code, or the same code is already loaded many times.
std::optional<CodeFile> keep_code(std::string_view code);

/// The two halves of image/sources.hpp: before the code is loaded, and after.
std::string with_folder_of_sources(std::string_view code);
void keep_sources(const char* table);

}  // namespace weft::cpu
