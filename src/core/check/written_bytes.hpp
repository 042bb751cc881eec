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
  /// must those of `reset`, `inherit`, `first_unwritten` and `are_all`.
  explicit WrittenBytes(std::span<std::byte> memory);

  /// Makes all bytes unwritten again.
  void reset();

  void mark(std::size_t offset, std::size_t bytes) {
    if (offset + bytes > written_prefix_.load(std::memory_order_relaxed)) {
      mark_beyond_prefix(offset, bytes);
    }
  }
  /// For a copy that has been made. The bytes become what their sources are.
  void inherit(std::size_t offset, const WrittenBytes& source, std::size_t source_offset,
               std::size_t bytes);

  [[nodiscard]] std::optional<std::size_t> first_unwritten(std::size_t offset,
                                                           std::size_t bytes) const;
  /// It remembers how far it came, so all calls together read the marks about once.
  [[nodiscard]] bool are_all();

 private:
  /// Some bytes of a word, each of which is 0xff.
  using Mask = std::uint32_t;

  void mark_beyond_prefix(std::size_t offset, std::size_t bytes);
  void unmark(std::size_t offset, std::size_t bytes);
  void extend_prefix(std::size_t known, std::size_t end);

  /// These take the offset of a word.
  [[nodiscard]] Mask unmarked_in(std::size_t word) const;
  [[nodiscard]] bool has_lost_poison(std::size_t word) const;
  [[nodiscard]] Mask unwritten_in(std::size_t word) const;
  /// The first byte from `offset` that is written, or that is not. Failing that, `end`.
  [[nodiscard]] std::size_t find(bool is_written, std::size_t offset, std::size_t end) const;

  std::span<std::byte> memory_;
  /// A byte for each, which is 0 until a write is told of. Those of the prefix mean nothing, so
  /// memory that is written from its start in large pieces never has pages for its marks.
  core::Allocation marks_;
  std::atomic<std::size_t> written_prefix_ = 0;
};

}  // namespace weft::check
