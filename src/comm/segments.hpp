#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace weft::core {
class Device;
}

namespace weft::comm {

using Bytes = std::span<const std::byte>;

template <class T>
Bytes bytes_of(const T& object) {
  return std::as_bytes(std::span(&object, 1));
}

/// Contiguous memory. In a list, none is empty.
struct Segment {
  std::byte* start = nullptr;
  std::size_t size = 0;
  core::Device* device = nullptr;  ///< In whose own memory it lies. Null if the host reaches it.
};

/// Memory that counts as if it lay end to end.
using Segments = std::span<const Segment>;

/// Most have one segment, and then no allocation.
class SegmentList {
 public:
  SegmentList() = default;
  SegmentList(const Segment& only) : first_(only) {}
  explicit SegmentList(Segments segments) {
    for (const Segment& segment : segments) {
      push_back(segment);
    }
  }

  void push_back(const Segment& segment) {
    if (empty()) {
      first_ = segment;
      return;
    }
    if (several_.empty()) {
      several_.push_back(first_);
    }
    several_.push_back(segment);
  }

  [[nodiscard]] bool empty() const { return first_.size == 0; }
  [[nodiscard]] std::size_t size() const { return several_.empty() ? !empty() : several_.size(); }
  [[nodiscard]] const Segment* begin() const {
    return several_.empty() ? &first_ : several_.data();
  }
  [[nodiscard]] const Segment* end() const { return begin() + size(); }
  const Segment& operator[](std::size_t index) const { return begin()[index]; }

 private:
  Segment first_;
  std::vector<Segment> several_;  ///< All of them, if there is more than one.
};

inline std::size_t size_of(Segments segments) {
  std::size_t size = 0;
  for (const Segment& segment : segments) {
    size += segment.size;
  }
  return size;
}

inline bool is_on_host(Segments segments) {
  for (const Segment& segment : segments) {
    if (segment.device != nullptr) {
      return false;
    }
  }
  return true;
}

/// Ends early if `segments` do.
SegmentList slice(Segments segments, std::size_t offset, std::size_t size);
SegmentList segments_of(Bytes host_memory);

/// These two are for memory that the host reaches, and copy size_of(segments) bytes.
void gather(Segments from, std::byte* into);
void scatter(const std::byte* from, Segments into);

}  // namespace weft::comm
