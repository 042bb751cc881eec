#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "core/allocation.hpp"

namespace weft::check {

/// Knows which bytes of an allocation have been given a value. All functions are thread-safe, for
/// a program that has no race.
///
/// Kernels and commands say what they write. Libraries, networks and the host do not, so the memory
/// starts out poisoned, and a word that has lost its poison counts as written too.
class WrittenBytes {
 public:
  /// As a float or a double it is a NaN, and not one that arithmetic makes.
  static constexpr std::uint32_t poison = 0x7ff5'a5c3;

  /// Poisons `memory`, which starts on a word's boundary. The caller must be able to touch it, as
  /// must those of `first_unwritten` and `are_all`.
  explicit WrittenBytes(std::span<std::byte> memory);

  void mark(std::size_t offset, std::size_t bytes);
  /// For a copy. The bytes become what their sources are.
  void inherit(std::size_t offset, const WrittenBytes& source, std::size_t source_offset,
               std::size_t bytes);

  [[nodiscard]] std::optional<std::size_t> first_unwritten(std::size_t offset,
                                                           std::size_t bytes) const;
  /// It remembers how far it came, so all calls together read the marks about once.
  [[nodiscard]] bool are_all();

 private:
  [[nodiscard]] bool is_written(std::size_t offset) const;

  std::span<std::byte> memory_;
  core::Allocation marks_;  ///< A byte for each, which is 0 until a write is told of.
  std::atomic<std::size_t> written_prefix_ = 0;
};

}  // namespace weft::check
