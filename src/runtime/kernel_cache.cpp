#include "runtime/kernel_cache.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <memory>
#include <vector>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/log.hpp"
#include "image/encoding.hpp"

namespace weft::runtime {
namespace {

constexpr std::string_view entry_suffix = ".entry";
constexpr int read_flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;  // Opening a FIFO must not block.

/// Entries are counted in whole blocks, as the disk stores them.
constexpr std::uint64_t block_bytes = 4096;
constexpr std::uint64_t blocks_in(std::uint64_t bytes) {
  return (bytes + block_bytes - 1) / block_bytes;
}

std::string choose_folder(const Config& config) {
  std::filesystem::path root = config.cache_dir;
  if (root.empty()) {
    const char* caches = secure_getenv("XDG_CACHE_HOME");
    const char* home = secure_getenv("HOME");
    if (caches != nullptr && caches[0] == '/') {
      root = std::filesystem::path(caches) / "weft";
    } else if (home != nullptr && home[0] == '/') {
      root = std::filesystem::path(home) / ".cache/weft";
    } else {
      return {};
    }
  }
  // Each user gets a folder, since several may name the same root.
  std::error_code no_working_folder;
  return absolute(root / fmt::format("kernels-{}", geteuid()), no_working_folder);
}

void create_privately(const std::filesystem::path& folder) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno == ENOENT && folder.has_relative_path()) {
    create_privately(folder.parent_path());
    mkdir(folder.c_str(), S_IRWXU);
  }
}

/// Entries are code that the application will run, so nobody else may have a hand in them.
struct stat require_private(const Descriptor& file, std::string_view name) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) {
    fail_with_errno("examine", name);
  }
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    fail(Cause::system, "another user can write to '{}'. Remove it, or set WEFT_CACHE_DIR", name);
  }
  return status;
}

bool is_unchanged(const image::Dependency& dependency) {
  const Descriptor file(open(dependency.path.c_str(), read_flags));
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0 || S_ISDIR(status.st_mode)) {
    return !dependency.hash;
  }
  return S_ISREG(status.st_mode) &&
         dependency.hash == content_hash(read_all(file.get(), dependency.path));
}

struct StoredFile {
  std::string name;
  std::uint64_t blocks = 0;
  std::pair<std::time_t, long> last_use;
};

/// The entries, and the drafts that killed processes left. Any other file is not ours to delete.
std::vector<StoredFile> list_files(const Descriptor& folder) {
  std::vector<StoredFile> files;
  const std::unique_ptr<DIR, decltype([](DIR* open) { closedir(open); })> listing(
      fdopendir(openat(folder.get(), ".", read_flags)));
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    const std::string_view name = item->d_name;
    struct stat status{};
    if ((name.ends_with(entry_suffix) || name.starts_with(draft_prefix)) &&
        fstatat(folder.get(), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      files.push_back({std::string(name),
                       blocks_in(status.st_size),
                       {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
    }
  }
  return files;
}

/// Keeps the most recently used files that fit into `blocks`, and returns the blocks that they
/// take.
std::uint64_t evict_down_to(const Descriptor& folder, std::uint64_t blocks) {
  std::vector<StoredFile> files = list_files(folder);
  std::ranges::sort(files, std::greater{}, &StoredFile::last_use);
  std::uint64_t kept = 0;
  for (const StoredFile& file : files) {
    if (kept + file.blocks <= blocks) {
      kept += file.blocks;
    } else {
      unlinkat(folder.get(), file.name.c_str(), 0);
    }
  }
  return kept;
}

/// A running total that spares most stores a scan of the folder. It is the length of a file, one
/// byte for each block, because appending is atomic and so needs no lock.
class Tally {
 public:
  static constexpr const char* name = "tally";

  explicit Tally(const Descriptor& folder)
      : file_(openat(folder.get(), name, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW,
                     S_IRUSR | S_IWUSR)) {
    if (!file_) {
      fail_with_errno("write", name);
    }
  }

  [[nodiscard]] std::uint64_t blocks() const { return lseek(file_.get(), 0, SEEK_END); }
  void add(std::uint64_t blocks) { write_all(file_.get(), std::string(blocks, '.'), name); }

  void reset() {
    if (ftruncate(file_.get(), 0) != 0) {
      fail_with_errno("write", name);
    }
  }

 private:
  Descriptor file_;
};

}  // namespace

KernelCache::KernelCache(const Config& config)
    : folder_(choose_folder(config)), limit_(config.cache_size) {}

Descriptor KernelCache::open_folder() const {
  // All else goes through this descriptor, so the folder cannot be swapped after the check.
  Descriptor folder(open(folder_.c_str(), read_flags | O_DIRECTORY | O_NOFOLLOW));
  if (folder) {
    require_private(folder, folder_);
  } else if (errno != ENOENT) {
    fail_with_errno("open", folder_);
  }
  return folder;
}

std::optional<image::Reply> KernelCache::find(const std::string& key) const try {
  const Descriptor folder = enabled() ? open_folder() : Descriptor();
  const std::string name = key + std::string(entry_suffix);
  const Descriptor entry(folder ? openat(folder.get(), name.c_str(), read_flags | O_NOFOLLOW) : -1);
  if (!entry) {
    return std::nullopt;
  }
  const struct stat status = require_private(entry, name);
  const std::string bytes = read_all(entry.get(), name);
  if (!bytes.starts_with(key)) {
    fail(Cause::invalid_image, "it does not start with its key");
  }
  image::Reply reply = image::decode_reply(std::string_view(bytes).substr(key.size()));
  if (!std::ranges::all_of(reply.dependencies, is_unchanged)) {
    return std::nullopt;
  }
  // The modification time records the last use, to the minute so that most hits write nothing.
  if (std::time(nullptr) - status.st_mtime > 60) {
    futimens(entry.get(), nullptr);
  }
  return reply;
} catch (const Error& error) {
  log(LogLevel::warning, "not using entry {} of the kernel cache: {}", key, error.what());
  return std::nullopt;
}

void KernelCache::store(const std::string& key, const image::Reply& reply) const try {
  if (!enabled()) {
    return;
  }
  const std::string bytes = key + image::encode(reply);
  const std::uint64_t blocks = blocks_in(bytes.size());
  const std::uint64_t most_blocks = limit_.bytes / block_bytes;
  if (blocks > most_blocks) {
    fail(Cause::out_of_resources, "it is larger than WEFT_CACHE_SIZE");
  }
  create_privately(folder_);
  const Descriptor folder = open_folder();
  if (!folder) {
    fail(Cause::system, "the folder cannot be created");
  }
  Tally tally(folder);
  replace_file(key + std::string(entry_suffix), bytes, S_IRUSR | S_IWUSR, folder.get());

  const std::uint64_t before = tally.blocks();
  if (before != 0 && before + blocks <= most_blocks) {
    tally.add(blocks);
    return;
  }
  // Resetting first counts another process's store twice, never not at all. Freeing a fifth of the
  // space keeps scans rare.
  tally.reset();
  tally.add(evict_down_to(folder, std::max(blocks, most_blocks - (most_blocks / 5))));
} catch (const Error& error) {
  log(LogLevel::warning, "not keeping a program in the kernel cache '{}': {}", folder_,
      error.what());
}

KernelCache::Usage KernelCache::usage() const {
  Usage usage;
  for (const StoredFile& file : list_files(open_folder())) {
    usage.entries += file.name.ends_with(entry_suffix) ? 1 : 0;
    usage.size.bytes += file.blocks * block_bytes;
  }
  return usage;
}

void KernelCache::clear() const {
  const Descriptor folder = open_folder();
  unlinkat(folder.get(), Tally::name, 0);
  for (const StoredFile& file : list_files(folder)) {
    if (unlinkat(folder.get(), file.name.c_str(), 0) != 0 && errno != ENOENT) {
      fail_with_errno("remove", folder_ + '/' + file.name);
    }
  }
}

}  // namespace weft::runtime
