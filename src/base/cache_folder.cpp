#include "base/cache_folder.hpp"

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

namespace weft {
namespace {

constexpr int read_flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;  // Opening a FIFO must not block.

/// Files are counted in whole blocks, as the disk stores them.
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

/// The files are code that the application will run, so nobody else may have a hand in them.
void require_private(const Descriptor& file, std::string_view name) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) {
    fail_with_errno("examine", name);
  }
  if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    fail(Cause::system, "another user can write to '{}'. Remove it, or set WEFT_CACHE_DIR", name);
  }
}

Descriptor open_inside(const Descriptor& folder, const std::string& name, int flags = 0) {
  return Descriptor(openat(folder.get(), name.c_str(), read_flags | O_NOFOLLOW | flags));
}

/// Calls `visit` with the name and the status of each thing in `folder` that `is_wanted`.
void for_each_in(const Descriptor& folder, auto is_wanted, auto visit) {
  const std::unique_ptr<DIR, decltype([](DIR* open) { closedir(open); })> listing(
      fdopendir(openat(folder.get(), ".", read_flags)));
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (is_wanted(item->d_name) &&
        fstatat(folder.get(), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      visit(item->d_name, status);
    }
  }
}

bool is_content(std::string_view name) { return name != "." && name != ".."; }

/// Drafts are what killed processes left. Any other file is not ours to delete.
bool is_item(std::string_view name) {
  return name.ends_with(CacheFolder::reply_suffix) || name.ends_with(CacheFolder::code_suffix) ||
         name.ends_with(CacheFolder::source_suffix) || name.starts_with(draft_prefix);
}

struct Item {
  std::string name;
  std::uint64_t blocks = 0;
  std::pair<std::time_t, long> last_use;
};

std::vector<Item> list_items(const Descriptor& folder) {
  std::vector<Item> items;
  for_each_in(folder, is_item, [&](const std::string& name, const struct stat& status) {
    items.push_back(
        {name, blocks_in(status.st_size), {status.st_mtim.tv_sec, status.st_mtim.tv_nsec}});
    if (!name.ends_with(CacheFolder::source_suffix)) {
      return;
    }
    for_each_in(open_inside(folder, name, O_DIRECTORY), is_content,
                [&](const char*, const struct stat& file) {
                  items.back().blocks += blocks_in(file.st_size);
                });
  });
  return items;
}

bool remove_item(const Descriptor& folder, const std::string& name) {
  const bool is_folder = name.ends_with(CacheFolder::source_suffix);
  if (is_folder) {
    const Descriptor inner = open_inside(folder, name, O_DIRECTORY);
    for_each_in(inner, is_content,
                [&](const char* file, const struct stat&) { unlinkat(inner.get(), file, 0); });
  }
  return unlinkat(folder.get(), name.c_str(), is_folder ? AT_REMOVEDIR : 0) == 0 || errno == ENOENT;
}

/// Keeps the most recently used items that fit into `blocks`, and returns the blocks that they
/// take.
std::uint64_t evict_down_to(const Descriptor& folder, std::uint64_t blocks) {
  std::vector<Item> items = list_items(folder);
  std::ranges::sort(items, std::greater{}, &Item::last_use);
  std::uint64_t kept = 0;
  for (const Item& item : items) {
    if (kept + item.blocks <= blocks) {
      kept += item.blocks;
    } else {
      remove_item(folder, item.name);
    }
  }
  return kept;
}

/// The file itself, or the folder that it is in.
std::string item_of(const std::string& name) { return name.substr(0, name.find('/')); }

/// The modification time records the last use, to the minute so that most reads write nothing.
void note_use(const Descriptor& folder, const std::string& item) {
  struct stat status{};
  if (fstatat(folder.get(), item.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
      std::time(nullptr) - status.st_mtime > 60) {
    utimensat(folder.get(), item.c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
  }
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

CacheFolder::CacheFolder(const Config& config)
    : path_(choose_folder(config)), limit_(config.cache_size) {}

Descriptor CacheFolder::open_folder() const {
  // All else goes through this descriptor, so the folder cannot be swapped after the check.
  Descriptor folder(open(path_.c_str(), read_flags | O_DIRECTORY | O_NOFOLLOW));
  if (folder) {
    require_private(folder, path_);
  } else if (errno != ENOENT) {
    fail_with_errno("open", path_);
  }
  return folder;
}

std::optional<CacheFolder::File> CacheFolder::read(const std::string& name) const {
  const Descriptor folder = enabled() ? open_folder() : Descriptor();
  Descriptor file = clear_of_standard_streams(folder ? open_inside(folder, name) : Descriptor());
  if (!file) {
    return std::nullopt;
  }
  require_private(file, name);
  std::string bytes = read_all(file.get(), name);
  note_use(folder, item_of(name));
  return File{std::move(file), std::move(bytes)};
}

void CacheFolder::write(const std::string& name, std::string_view bytes) const {
  const bool has_own_folder = item_of(name) != name;
  const std::uint64_t blocks = blocks_in(bytes.size()) + (has_own_folder ? 1 : 0);
  const std::uint64_t most_blocks = limit_.bytes / block_bytes;
  if (blocks > most_blocks) {
    fail(Cause::out_of_resources, "it is larger than WEFT_CACHE_SIZE");
  }
  create_privately(path_);
  const Descriptor folder = open_folder();
  if (!folder) {
    fail(Cause::system, "the folder cannot be created");
  }
  Tally tally(folder);
  if (has_own_folder) {
    mkdirat(folder.get(), item_of(name).c_str(), S_IRWXU);
  }
  replace_file(name, bytes, S_IRUSR | S_IWUSR, folder.get());

  const std::uint64_t before = tally.blocks();
  if (before != 0 && before + blocks <= most_blocks) {
    tally.add(blocks);
    return;
  }
  // Resetting first counts another process's store twice, never not at all. Freeing a fifth of the
  // space keeps scans rare.
  tally.reset();
  tally.add(evict_down_to(folder, std::max(blocks, most_blocks - (most_blocks / 5))));
}

CacheFolder::Usage CacheFolder::usage() const {
  Usage usage;
  for (const Item& item : list_items(open_folder())) {
    usage.entries += item.name.ends_with(reply_suffix) ? 1 : 0;
    usage.size.bytes += item.blocks * block_bytes;
  }
  return usage;
}

void CacheFolder::clear() const {
  const Descriptor folder = open_folder();
  unlinkat(folder.get(), Tally::name, 0);
  for (const Item& item : list_items(folder)) {
    if (!remove_item(folder, item.name)) {
      fail_with_errno("remove", path_ + '/' + item.name);
    }
  }
}

}  // namespace weft
