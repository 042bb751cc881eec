#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/config.hpp"
#include "base/file.hpp"

namespace weft {

/// The files that all of a user's processes share, within the limit of WEFT_CACHE_SIZE.
///
/// It takes no locks, so a stopped or forked process cannot hold up another: a file appears by a
/// rename, and may go at any time. Only this user can have written what is read.
class CacheFolder {
 public:
  /// What ends the name of each kind of item. Nothing else is counted or removed.
  static constexpr std::string_view reply_suffix = ".entry";
  static constexpr std::string_view code_suffix = ".so";
  static constexpr std::string_view source_suffix = ".source";  ///< A folder of files.

  explicit CacheFolder(const Config& config);

  struct File {
    Descriptor descriptor;
    std::string bytes;
  };

  /// Empty if there is no such file. Reading one counts as using it.
  [[nodiscard]] std::optional<File> read(const std::string& name) const;
  /// Evicts what was used longest ago if the folder has outgrown its limit.
  void write(const std::string& name, std::string_view bytes) const;

  struct Usage {
    std::uint64_t entries = 0;  ///< Replies.
    Size size;
  };

  [[nodiscard]] Usage usage() const;
  void clear() const;

  [[nodiscard]] bool enabled() const { return limit_.bytes != 0 && !path_.empty(); }
  /// Empty if the user has no home.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] Size limit() const { return limit_; }

 private:
  /// Empty if there is no folder yet.
  [[nodiscard]] Descriptor open_folder() const;

  std::string path_;
  Size limit_;
};

}  // namespace weft
