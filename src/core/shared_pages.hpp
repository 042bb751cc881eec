#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace weft::core {

/// Memory that other processes of the same user can map, for as long as its maker keeps it. All
/// that a process shares is in one anonymous file, so it takes one descriptor and leaves nothing
/// behind.
class SharedPages {
 public:
  /// Plain bytes, to be sent to another process by any means.
  struct Name {
    std::int32_t process = 0;
    std::int32_t descriptor = 0;
    std::uint64_t offset = 0;  ///< Of a page that holds this name. The shared ones follow it.
    std::uint64_t bytes = 0;
    std::uint64_t start = 0;  ///< Within the first page.
    std::uint64_t token = 0;  ///< Random, so that no later process or block can be mistaken for it.

    auto operator<=>(const Name&) const = default;
  };

  /// New memory that holds zeros.
  explicit SharedPages(std::size_t bytes);
  /// Shares a block in place. Nothing else may be in its pages or be writing to them. They are
  /// private again, and hold zeros, once this object is gone.
  SharedPages(std::byte* start, std::size_t bytes);
  /// Maps another process's. Fails with Cause::invalid_value if that has given them up.
  explicit SharedPages(const Name& name);

  SharedPages(const SharedPages&) = delete;
  SharedPages& operator=(const SharedPages&) = delete;
  ~SharedPages();

  [[nodiscard]] const Name& name() const { return name_; }
  [[nodiscard]] std::byte* data() const { return pages_ + name_.start; }

 private:
  void map(int descriptor);

  Name name_;
  std::byte* pages_ = nullptr;
  bool is_in_place_ = false;
};

}  // namespace weft::core
