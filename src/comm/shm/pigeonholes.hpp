#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "comm/delivery/staging.hpp"
#include "core/shared_pages.hpp"

namespace weft::comm::shm {

/// Where the processes of a node leave bodies for one of them. Its copy out then overlaps the
/// sender's next copy in, and neither enters the kernel.
///
/// Nobody ever waits for a hole, so one whose slip is lost with its sender or its communicator
/// costs only speed.
class Pigeonholes {
 public:
  /// Says where a body lies.
  struct Slip {
    std::uint32_t first_hole = 0;
    std::uint32_t bytes = 0;
  };

  /// This process's own.
  static Pigeonholes& own();

  Pigeonholes();
  /// Another's. Fails if they cannot be reached.
  explicit Pigeonholes(const core::SharedPages::Name& name) : pages_(name) {}

  [[nodiscard]] const core::SharedPages::Name& name() const { return pages_.name(); }

  /// Does nothing if there is no room, or if the body would go faster another way.
  [[nodiscard]] std::optional<Slip> leave(Segments body);
  /// For the owner. The holes are free again when the last share goes. Refuses a false slip.
  [[nodiscard]] Scratch collect(const Slip& slip);

 private:
  [[nodiscard]] std::byte* address_of(const Slip& slip) const;

  core::SharedPages pages_;
  /// A bit for each hole.
  std::atomic<std::uint64_t>& taken_ =
      *reinterpret_cast<std::atomic<std::uint64_t>*>(pages_.data());
};

}  // namespace weft::comm::shm
