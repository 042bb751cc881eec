#include "comm/delivery/staging.hpp"

#include <cstring>

#include "comm/error.hpp"
#include "comm/routine.hpp"
#include "core/task.hpp"

namespace weft::comm {
namespace {

enum class Direction : std::uint8_t { in, out };

void stage(Segments segments, std::byte* host, Direction direction, Sequel sequel) {
  const Join join(std::move(sequel));
  for (const Segment& segment : segments) {
    const auto [from, into] = direction == Direction::in ? std::pair(host, segment.start)
                                                         : std::pair(segment.start, host);
    if (segment.device != nullptr) {
      run_on(*segment.device,
             core::Copy{core::Region::at(from), core::Region::at(into), {segment.size, 1, 1}},
             join.branch());
    } else {
      std::memmove(into, from, segment.size);
    }
    host += segment.size;
  }
}

}  // namespace

void run_on(core::Device& device, core::Command command, Sequel sequel) {
  const auto work = std::make_shared<core::Task>(device, std::move(command));
  const auto report = std::make_shared<core::Task>(
      device, core::Call{[work, &device, sequel = std::move(sequel)] {
        sequel(work->outcome() == core::Outcome::succeeded
                   ? nullptr
                   : failure(Fault::system, any_source, "{} has failed to work on its memory",
                             device.name()));
        return nullptr;
      }});
  core::Task::follow(report, *work, core::Task::Link::order);
  core::Task::release(report, core::Urgency::now);
  core::Task::release(work, core::Urgency::now);
}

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
