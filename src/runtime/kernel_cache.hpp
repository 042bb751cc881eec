#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/config.hpp"
#include "base/file.hpp"
#include "image/request.hpp"

namespace weft::runtime {

/// The compiler's replies on disk, one file each, shared by all of a user's processes.
///
/// It takes no locks, so a stopped or forked process cannot hold up another: an entry appears by
/// a rename, and is checked each time that it is read. Trouble with the disk is only ever a miss.
class KernelCache {
 public:
  explicit KernelCache(const Config& config);

  /// The reply stored under `key`, a content_hash, if the files that it depends on are unchanged.
  [[nodiscard]] std::optional<image::Reply> find(const std::string& key) const;
  /// Evicts the entries that were used longest ago if the cache has outgrown its limit.
  void store(const std::string& key, const image::Reply& reply) const;

  struct Usage {
    std::uint64_t entries = 0;
    Size size;
  };

  /// These two are for people, so they do fail if the folder cannot be used.
  [[nodiscard]] Usage usage() const;
  void clear() const;

  /// Empty if the user has no home.
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] Size limit() const { return limit_; }

 private:
  [[nodiscard]] bool enabled() const { return limit_.bytes != 0 && !folder_.empty(); }
  /// Empty if there is no folder yet.
  [[nodiscard]] Descriptor open_folder() const;

  std::string folder_;
  Size limit_;
};

}  // namespace weft::runtime
