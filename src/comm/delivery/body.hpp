#pragma once

#include <memory>
#include <variant>

#include "comm/delivery/staging.hpp"
#include "comm/delivery/wire.hpp"

namespace weft::comm {

class Courier;

/// The data of a message whose header has come, wherever that data is. Destroying one that has not
/// landed lets its sender go on, so that must happen with no lock held.
class Body {
 public:
  /// Here already. Without an owner, the bytes are the transport's until it gets control back.
  struct Present {
    const std::byte* bytes = nullptr;
    Scratch owner;
  };
  struct Cut {
    std::uint32_t sequence = 0;
    bool is_staged = false;
  };
  using Place = std::variant<Present, std::unique_ptr<Parcel>, Cut>;

  Body(Courier& courier, int peer, std::size_t size, Place place)
      : courier_(&courier), peer_(peer), size_(size), place_(std::move(place)) {}
  Body(Body&& other) noexcept
      : Body(*other.courier_, other.peer_, other.size_, std::exchange(other.place_, Present{})) {}
  Body& operator=(Body&&) = delete;
  ~Body();

  [[nodiscard]] int peer() const { return peer_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Null unless the data is here.
  [[nodiscard]] const std::byte* data() const {
    const auto* const present = std::get_if<Present>(&place_);
    return present != nullptr ? present->bytes : nullptr;
  }

  /// The same, with a share in the bytes.
  [[nodiscard]] Present share() const {
    return data() != nullptr ? std::get<Present>(place_) : Present{};
  }

  /// For a body that is to outlast the transport's call.
  Body kept() &&;

  /// Puts into `into` as much as fits, and drops the rest.
  void land(Segments into, Sequel sequel) &&;

 private:
  void fetch(std::shared_ptr<Parcel> parcel, Segments into, Sequel sequel) const;

  Courier* courier_;
  int peer_;
  std::size_t size_;
  Place place_;
};

}  // namespace weft::comm
