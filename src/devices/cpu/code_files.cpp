#include "devices/cpu/code_files.hpp"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

#include "base/cache_folder.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "image/sources.hpp"

namespace weft::cpu {
namespace {

namespace fs = std::filesystem;

/// Of one program. It is loaded once for each device, context or module.
constexpr unsigned most_copies = 8;

/// A flag for each hash of a name. A lock would stay held in a child that another thread forks,
/// and names that share a flag cost only a copy.
std::array<std::atomic_flag, 1 << 16> loaded_names;

const CacheFolder& cache() {
  static const auto* const folder = new CacheFolder(config());
  return *folder;
}

/// On a network, another machine could evict a file that is mapped here, and so end this process.
bool can_map_code_in(fs::path folder) {
  constexpr long zfs_magic = 0x2fc12fc1;
  constexpr auto local_kinds =
      std::to_array<long>({EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                           TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC, zfs_magic});
  struct statfs disk{};
  while (statfs(folder.c_str(), &disk) != 0 && folder.has_relative_path()) {
    folder = folder.parent_path();  // It is yet to be created.
  }
  return std::ranges::count(local_kinds, disk.f_type) != 0 && (disk.f_flags & ST_NOEXEC) == 0;
}

/// `folder` without links, if nobody else can rename any part of it.
std::optional<fs::path> fixed_path_to(const fs::path& folder) {
  std::error_code missing;
  const fs::path real = fs::canonical(folder, missing);
  fs::path start;
  for (const fs::path& part : real) {
    start /= part;
    struct stat status{};
    if (lstat(start.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
        (status.st_uid != 0 && status.st_uid != geteuid()) ||
        ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0 && (status.st_mode & S_ISVTX) == 0)) {
      return std::nullopt;
    }
  }
  // The loader would expand `$ORIGIN` and its kin.
  const bool is_literal = !missing && real.native().find('$') == std::string::npos;
  return is_literal ? std::optional(real) : std::nullopt;
}

/// What is there is compared, since a crash of the machine can leave a file short.
Descriptor keep(const std::string& name, std::string_view bytes) try {
  std::optional<CacheFolder::File> file = cache().read(name);
  if (!file || file->bytes != bytes) {
    cache().write(name, bytes);
    file = cache().read(name);
  }
  return file && file->bytes == bytes ? std::move(file->descriptor) : Descriptor();
} catch (const Error& error) {
  log(LogLevel::warning, "not keeping '{}' in the kernel cache for perf and gdb: {}", name,
      error.what());
  return {};
}

}  // namespace

std::optional<CodeFile> keep_code(std::string_view code) {
  if (!cache().enabled() || !can_map_code_in(cache().path())) {
    return std::nullopt;
  }
  const std::string hash = content_hash(code);
  for (unsigned copy = 0; copy < most_copies; ++copy) {
    const std::string name = fmt::format("kernels-{}-{}{}", hash, copy, CacheFolder::code_suffix);
    std::atomic_flag& flag = loaded_names[checksum(name) % loaded_names.size()];
    if (flag.test_and_set()) {
      continue;
    }
    CodeFile file = {.claim = CodeFile::Claim(&flag), .descriptor = keep(name, code)};
    if (!file.descriptor) {
      return std::nullopt;
    }
    if (const std::optional<fs::path> folder = fixed_path_to(cache().path())) {
      file.path = *folder / name;
    }
    return file;
  }
  return std::nullopt;
}

std::string with_folder_of_sources(std::string_view code) {
  std::string patched(code);
  const std::string stand_in = image::stand_in_folder();
  const std::string& folder = cache().path();
  if (!cache().enabled() || folder.size() > stand_in.size()) {
    return patched;
  }
  // Debug information knows where each string starts, so a shorter one may leave a gap.
  for (std::size_t at = 0; (at = patched.find(stand_in, at)) != std::string::npos; ++at) {
    const std::string path = folder + &patched[at + stand_in.size()];
    std::memcpy(&patched[at], path.c_str(), path.size() + 1);
  }
  return patched;
}

void keep_sources(const char* table) {
  const auto next = [&] { return std::string_view(std::exchange(table, strchr(table, 0) + 1)); };
  while (cache().enabled() && *table != '\0') {
    const std::string path(next());
    // gdb warns of a source that is newer than its code.
    static constexpr std::array<timespec, 2> long_ago{};
    if (const Descriptor file = keep(path, next())) {
      futimens(file.get(), long_ago.data());
    }
  }
}

}  // namespace weft::cpu
