#pragma once

#include <optional>
#include <string>

#include "base/cache_folder.hpp"
#include "image/request.hpp"

namespace weft::runtime {

/// The compiler's replies on disk, one file each. An entry is checked each time that it is read,
/// and trouble with the disk is only ever a miss.
class KernelCache : public CacheFolder {
 public:
  using CacheFolder::CacheFolder;

  /// The reply stored under `key`, a content_hash, if the files that it depends on are unchanged.
  [[nodiscard]] std::optional<image::Reply> find(const std::string& key) const;
  void store(const std::string& key, const image::Reply& reply) const;
};

}  // namespace weft::runtime
