#include "comm/shm/doorbell.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>

namespace weft::comm::shm {

Doorbell& Doorbell::own() {
  static auto* const doorbell = new Doorbell;  // Peers may ring it while the process exits.
  return *doorbell;
}

Doorbell::Doorbell() : pages_(sizeof(std::atomic<bool>)) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
    fail_with_errno("make", "a pipe");
  }
  read_end_ = Descriptor(ends[0]);
  write_end_ = Descriptor(ends[1]);
}

// Mapping the word has proved that the process is the one that the name means.
Doorbell::Doorbell(const Name& name) : pages_(name.word) {
  const std::string path = fmt::format("/proc/{}/fd/{}", name.word.process, name.pipe);
  // A reader as well, so that ringing a process which has died raises no SIGPIPE.
  write_end_ = Descriptor(::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK));
  if (!write_end_) {
    fail_with_errno("open", path);
  }
}

int Doorbell::listen() {
  std::array<char, 64> rings{};
  while (read(read_end_.get(), rings.data(), rings.size()) == std::ssize(rings)) {
  }
  is_listening_ = true;
  return read_end_.get();
}

void Doorbell::wake() const {
  // If the pipe is full, the owner has been woken already.
  [[maybe_unused]] const ssize_t written = write(write_end_.get(), "", 1);
}

}  // namespace weft::comm::shm
