#include "tools/weftcc/cccl.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>

#include "base/file.hpp"
#include "tools/weftcc/overlay.hpp"

namespace weft::weftcc {
namespace {

namespace fs = std::filesystem;

constexpr std::array parts = {"cub", "cuda", "nv", "thrust"};

/// Empty if it can only be in the compilers' own folders, as a distribution's packages are.
fs::path find_cccl(const Session& session) {
  Words folders = session.call.hidden_header_folders;
  folders.push_back(session.toolkit.headers());
  for (const char* variable : {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable)) folders.push_back(fs::path(root) / "include");
  }
  folders.emplace_back("/usr/local/cuda/include");
  for (const fs::path folder : folders) {
    // It has a folder of its own from CUDA 13 on.
    for (const fs::path& place : {folder / "cccl", folder}) {
      if (std::error_code missing; fs::exists(place / "thrust/version.h", missing)) return place;
    }
  }
  return {};
}

bool is_alone(const fs::path& cccl) { return cccl.filename() == "cccl"; }

}  // namespace

Words cccl_flags(const Session& session) {
  const fs::path folder = find_cccl(session);
  return is_alone(folder) ? Words{"-isystem" + folder.string()} : Words{};
}

Words cccl_flags_for_clang(Session& session) {
  const fs::path folder = find_cccl(session);
  if (folder.empty() || is_alone(folder)) return cccl_flags(session);
  const fs::path view = "/weft-cccl";
  std::vector<Alias> aliases;
  for (const char* part : parts) {
    if (fs::is_directory(folder / part)) aliases.push_back({view / part, folder / part});
  }
  return overlay_flags(session, aliases) + Words{"-isystem" + view.string()};
}

std::string mend_cccl_for_nvrtc(std::string text) {
  constexpr std::string_view by_null = "!(&(((type*) 0)->member))";
  if (const std::size_t at = text.find(by_null); at != std::string::npos) {
    text.replace(at, by_null.size(), "!__builtin_offsetof(type, member)");
  }
  return text;
}

Words mended_cccl_for_nvrtc(Session& session) {
  std::vector<fs::path> folders = {find_cccl(session)};
  for (const std::string& folder : session.call.include_folders()) folders.emplace_back(folder);
  Words flags;
  for (const char* part : parts) flags.push_back(fmt::format("--system-header-prefix={}/", part));
  for (const fs::path& folder : folders) {
    for (const char* name : {"cuda/__barrier/barrier_block_scope.h", "cuda/std/__cuda/barrier.h"}) {
      if (std::error_code missing; !fs::is_regular_file(folder / name, missing)) continue;
      append(flags,
             replace_text(session, folder / name, mend_cccl_for_nvrtc(read_file(folder / name))));
    }
  }
  return flags;
}

std::string_view advice_on_cccl(std::string_view errors) {
  const std::size_t end = errors.find("' file not found");
  if (end == std::string_view::npos) return {};
  const std::string_view header = errors.substr(errors.rfind('\'', end - 1) + 1);
  const auto is_in = [&](const char* part) { return header.starts_with(fmt::format("{}/", part)); };
  if (std::ranges::none_of(parts, is_in)) return {};
  return "note: Thrust, CUB and libcu++ come from NVIDIA's CCCL, which is not part of Weft.\n"
         "  Install conda-forge's cccl, or run 'pip install --target DIR nvidia-cuda-cccl-cu12'\n"
         "  and add -IDIR/nvidia/cuda_cccl/include\n";
}

}  // namespace weft::weftcc
