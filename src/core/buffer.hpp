#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "core/dump/listing.hpp"
#include "core/place.hpp"
#include "core/sync.hpp"

namespace weft::core {

class Task;
class Residency;

/// Bytes that commands on any device can use. They get storage in a place at their first use there,
/// and move only when that copy is stale.
class Buffer {
 public:
  /// `host_memory`, if given, holds the contents and serves as the host's copy.
  explicit Buffer(std::size_t size, std::byte* host_memory = nullptr);
  /// `memory` is in `place`, holds the contents, and is their anchor.
  Buffer(std::size_t size, std::byte* memory, Place place);
  /// A view of part of `whole`.
  Buffer(std::shared_ptr<Buffer> whole, Range part);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Allocates if this is the first use in `place`. Says nothing of the contents there.
  std::byte* address_in(Place place);

  /// The same, for an application that will use the address. The storage is in the address table
  /// from then on.
  std::byte* publish_on(Device& device);
  /// Refuses all later uses outside `place`, where the contents are changed unseen.
  void anchor_in(Place place);
  /// Has every device use the host's copy where it is, which they must all be able to reach. Only
  /// before the first use.
  void keep_on_host();
  [[nodiscard]] bool is_kept_on_host() const;
  /// From now on only as many bytes move as the 64 bits at the start of `count` say at the time.
  /// This must be no view, and `count` must be another buffer, which has no count of its own.
  void count_contents_in(const std::shared_ptr<Buffer>& count);
  [[nodiscard]] bool has_count() const;

  /// Records a use that is about to start, and returns the transfers that must finish first.
  std::vector<std::shared_ptr<Task>> acquire(Place place, Range range, Access access);

  /// Calls `callback` once no command or view needs the buffer. The last one added is called first.
  void on_release(std::function<void()> callback);

 private:
  std::shared_ptr<Buffer> whole_;
  std::shared_ptr<Residency> residency_;
  std::size_t offset_ = 0;
  std::size_t size_;
  SpinLock lock_;
  std::vector<std::function<void()>> release_callbacks_;
  dump::Listing listing_{dump::Kind::buffer, whole_ ? 0 : size_};  ///< A view adds no bytes.
};

}  // namespace weft::core
