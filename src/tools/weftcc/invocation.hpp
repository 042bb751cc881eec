#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "image/request.hpp"
#include "tools/weftcc/words.hpp"

namespace weft::weftcc {

/// Where to stop. If the command line names several, the one that comes last here wins.
enum class Goal : std::uint8_t {
  program,
  run,
  object,
  archive,
  device_link,
  cubin,
  fatbin,
  listing,
  ptx,
  host_source,
  preprocessed,
  dependencies,
  architectures,
  codes,
  version,
  help,
};

enum class InputKind : std::uint8_t { cuda, cxx, c, object, library, linker_flag };

struct Input {
  InputKind kind;
  std::string text;      ///< A path, the NAME of -lNAME, or a flag.
  std::string language;  ///< Of a source on a command line in Clang's style, as -x names it.

  [[nodiscard]] bool is_source() const { return kind <= InputKind::c; }
  [[nodiscard]] bool is_ptx() const { return kind == InputKind::object && text.ends_with(".ptx"); }
  [[nodiscard]] std::string for_linker() const {
    return kind == InputKind::library ? "-l" + text : text;
  }
  /// The usual name of what is made of it, which has no folder.
  [[nodiscard]] std::string renamed(const char* ending) const {
    return std::filesystem::path(text).filename().replace_extension(ending);
  }
};

/// Whether each source becomes a file for the driver API's module calls.
constexpr bool makes_modules(Goal goal) {
  return goal == Goal::cubin || goal == Goal::fatbin || goal == Goal::ptx;
}

/// The rule for make that names a source's headers.
struct DependencyRule {
  bool is_wanted = false;
  bool has_system_headers = true;
  bool has_phony_targets = false;
  std::string file;
  std::string target;
};

/// What one command line asks for.
struct Invocation {
  Goal goal = Goal::program;
  std::vector<Input> inputs;  ///< In order, as the linker needs them.
  std::optional<InputKind> language;
  std::string output;
  std::string output_folder;
  DependencyRule rule;

  Words source_flags;  ///< Macros, include paths, the standard and warnings, for every compiler.
  Words hidden_header_folders;  ///< Those of NVIDIA's toolkit that the command line named.
  Words host_flags;             ///< For host code, and for the link.
  std::string host_compiler;
  std::string archiver = "ar";
  Words library_folders;
  bool is_shared = false;
  bool links_runtime = true;
  bool links_device_code = true;

  std::optional<std::uint32_t> lowest_architecture;
  bool has_specific_architecture = false;  ///< As sm_90a is.
  bool stores_ptx = false;
  std::optional<std::uint32_t> most_registers;
  Words cuda_macros;
  bool is_for_nvrtc = false;
  bool is_relocatable = false;
  bool keeps_lines = false;
  /// In the kernels' IR, from which WEFT_DEBUG can rebuild them.
  bool describes_variables = false;
  bool is_for_debugger = false;  ///< The kernels are not optimised for a CPU.
  bool has_fast_math = false;
  std::optional<bool> flushes_denormals;
  std::optional<bool> divides_precisely;
  std::optional<bool> has_precise_roots;
  bool contracts = true;
  bool has_stream_per_thread = false;
  image::Listing listing = image::Listing::none;
  bool lists_ptx = false;
  bool reports = false;

  Words run_arguments;
  bool is_verbose = false;
  bool is_dry_run = false;
  std::optional<std::string> keep_folder;

  /// The one compute capability that device code is compiled for.
  [[nodiscard]] std::uint32_t compute_capability() const {
    constexpr std::uint32_t least = 75;
    return std::max(lowest_architecture.value_or(least), least);
  }
  [[nodiscard]] image::GpuTarget gpu_target() const {
    return {compute_capability(), has_specific_architecture};
  }
  /// How far a CUDA file's kernels are taken before the link.
  [[nodiscard]] image::Stage stage() const {
    return is_relocatable ? image::Stage::object : image::Stage::executable;
  }
  [[nodiscard]] Words include_folders() const {
    Words folders;
    for (const std::string& flag : source_flags) {
      if (flag.starts_with("-I")) folders.push_back(flag.substr(2));
    }
    return folders;
  }
};

}  // namespace weft::weftcc
