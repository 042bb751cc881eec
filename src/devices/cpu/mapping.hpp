#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace weft::cpu {

/// Address space that takes up memory only where it is touched, with a guard at each end.
class Mapping {
 public:
  /// A whole number of pages on every system.
  static constexpr std::size_t guard_bytes = std::size_t{64} << 10;

  Mapping() = default;
  explicit Mapping(std::size_t bytes);
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

}  // namespace weft::cpu
