#pragma once

#include "comm/shm/doorbell.hpp"
#include "comm/windows/window_target.hpp"

namespace weft::comm::shm {

/// Memory that is mapped into this process, so that a put is a copy, and its notice an addition.
class MappedTarget final : public WindowTarget {
 public:
  struct Mapping {
    std::byte* memory = nullptr;
    Notices::Count* counts = nullptr;  ///< This rank's slots there.
    const Doorbell* doorbell = nullptr;
    std::vector<std::unique_ptr<core::SharedPages>> pages;
  };

  MappedTarget(WindowPost& post, int peer, std::uint32_t window, Mapping mapping)
      : WindowTarget(post, peer, window), mapping_(std::move(mapping)) {}

  bool try_put(const Segment& data, std::size_t offset, std::optional<Notice> notice) override;
  bool try_get(const Segment& into, std::size_t offset) override;
  void put(Segments data, std::size_t offset, std::optional<Notice> notice, Sequel sequel) override;
  void get(Segments into, std::size_t offset, Sequel sequel) override;
  void update(const AtomicUpdate& change, std::size_t offset, Segments previous,
              Sequel sequel) override;
  void flush(Sequel sequel) override;

 private:
  void notify(std::optional<Notice> notice) const;

  Mapping mapping_;
  Turns turns_;  ///< Of puts that a device is copying, and of what comes behind them.
};

}  // namespace weft::comm::shm
