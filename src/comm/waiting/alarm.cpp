#include "comm/waiting/alarm.hpp"

#include <sys/eventfd.h>

namespace weft::comm {

Alarm::Alarm() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (!event_) {
    fail_with_errno("make", "an event descriptor");
  }
}

void Alarm::sleep(std::vector<pollfd> descriptors, core::Clock::duration limit) {
  const auto seconds = std::chrono::floor<std::chrono::seconds>(limit);
  const timespec timeout{.tv_sec = seconds.count(), .tv_nsec = (limit - seconds).count()};
  descriptors.push_back({.fd = event_.get(), .events = POLLIN});
  ppoll(descriptors.data(), descriptors.size(),
        limit == core::Clock::duration::max() ? nullptr : &timeout, nullptr);
  clear();
  if (eventfd_t rings = 0; descriptors.back().revents != 0) {
    eventfd_read(event_.get(), &rings);
  }
}

void Alarm::wake() { eventfd_write(event_.get(), 1); }

}  // namespace weft::comm
