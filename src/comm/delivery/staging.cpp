#include "comm/delivery/staging.hpp"

#include <cstring>

#include "comm/error.hpp"
#include "comm/routine.hpp"
#include "core/task.hpp"

namespace weft::comm {
namespace {

/// On no queue, as the command that needs it is holding up its own.
void copy_on(core::Device& device, const std::byte* from, std::byte* into, std::size_t bytes,
             Sequel sequel) {
  const auto copy = std::make_shared<core::Task>(
      device, core::Copy{core::Region::at(from), core::Region::at(into), {bytes, 1, 1}});
  const auto report = std::make_shared<core::Task>(
      device, core::Call{[copy, &device, sequel = std::move(sequel)] {
        sequel(copy->outcome() == core::Outcome::succeeded
                   ? nullptr
                   : failure(Fault::system, any_source, "cannot copy a message to or from {}",
                             device.name()));
        return nullptr;
      }});
  core::Task::follow(report, *copy, core::Task::Link::order);
  core::Task::release(report, core::Urgency::now);
  core::Task::release(copy, core::Urgency::now);
}

enum class Direction : std::uint8_t { in, out };

void stage(Segments segments, std::byte* host, Direction direction, Sequel sequel) {
  const Join join(std::move(sequel));
  for (const Segment& segment : segments) {
    const auto [from, into] = direction == Direction::in ? std::pair(host, segment.start)
                                                         : std::pair(segment.start, host);
    if (segment.device != nullptr) {
      copy_on(*segment.device, from, into, segment.size, join.branch());
    } else {
      std::memmove(into, from, segment.size);
    }
    host += segment.size;
  }
}

}  // namespace

Scratch make_scratch(std::size_t bytes) {
  return std::make_unique_for_overwrite<std::byte[]>(bytes);
}

void stage_out(Segments from, std::byte* into, Sequel sequel) {
  if (is_on_host(from)) {
    gather(from, into);
    sequel(nullptr);
  } else {
    stage(from, into, Direction::out, std::move(sequel));
  }
}

void stage_in(const std::byte* from, Segments into, Sequel sequel) {
  if (is_on_host(into)) {
    scatter(from, into);
    sequel(nullptr);
  } else {
    stage(into, const_cast<std::byte*>(from), Direction::in, std::move(sequel));
  }
}

}  // namespace weft::comm
