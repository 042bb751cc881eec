#pragma once

#include <atomic>
#include <cstdint>

#include "base/file.hpp"
#include "core/shared_pages.hpp"

namespace weft::comm::shm {

/// Wakes a process of the same node, at no cost while it is awake. It is a shared word and a pipe,
/// neither of which has a name in any file system.
class Doorbell {
 public:
  struct Name {
    core::SharedPages::Name word;
    std::int64_t pipe = -1;
  };

  /// This process's own.
  static Doorbell& own();

  Doorbell();
  /// Another's. Fails if it cannot be reached.
  explicit Doorbell(const Name& name);

  [[nodiscard]] Name name() const { return {pages_.name(), read_end_.get()}; }

  /// For the owner, who then looks for work once more, and sleeps on the descriptor.
  int listen();

  /// After a sequentially consistent write of what the owner is waiting for.
  void ring() const {
    if (is_listening_ && is_listening_.exchange(false)) {
      wake();
    }
  }

 private:
  void wake() const;

  core::SharedPages pages_;
  std::atomic<bool>& is_listening_ = *reinterpret_cast<std::atomic<bool>*>(pages_.data());
  Descriptor read_end_;
  Descriptor write_end_;
};

}  // namespace weft::comm::shm
