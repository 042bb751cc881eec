#include "comm/segments.hpp"

#include <algorithm>
#include <cstring>

namespace weft::comm {

SegmentList slice(Segments segments, std::size_t offset, std::size_t size) {
  SegmentList part;
  for (auto segment = segments.begin(); segment != segments.end() && size > 0; ++segment) {
    if (offset >= segment->size) {
      offset -= segment->size;
      continue;
    }
    const std::size_t taken = std::min(segment->size - offset, size);
    part.push_back({segment->start + offset, taken, segment->device});
    size -= taken;
    offset = 0;
  }
  return part;
}

SegmentList segments_of(Bytes host_memory) {
  return Segment{const_cast<std::byte*>(host_memory.data()), host_memory.size()};
}

void gather(Segments from, std::byte* into) {
  for (const Segment& segment : from) {
    std::memmove(into, segment.start, segment.size);  // A rank may put within its own window.
    into += segment.size;
  }
}

void scatter(const std::byte* from, Segments into) {
  for (const Segment& segment : into) {
    std::memmove(segment.start, from, segment.size);
    from += segment.size;
  }
}

}  // namespace weft::comm
