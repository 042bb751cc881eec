#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace weft::check {

/// Some of the bytes of one page. Most such sets are a single run, and so need no bitmap.
class ByteSet {
 public:
  static constexpr unsigned page_bytes = 4096;

  /// Returns whether any byte from `first` up to `end`, of which there is at least one, is new.
  bool add(unsigned first, unsigned end) {
    if (first >= first_ && end <= end_) {
      return false;
    }
    if (bits_) {
      return set_bits(first, end);
    }
    if (first > end_ || end < first_) [[unlikely]] {
      return add_apart(first, end);
    }
    first_ = std::min<unsigned>(first_, first);
    end_ = std::max<unsigned>(end_, end);
    return true;
  }
  void add(const ByteSet& other);

  /// Gives up the bitmap if a run will do.
  void shrink();

  [[nodiscard]] bool contains(unsigned offset) const;
  /// The first byte that both have, at `from` or later.
  [[nodiscard]] std::optional<unsigned> first_shared(const ByteSet& other, unsigned from) const;
  [[nodiscard]] std::size_t heap_bytes() const { return bits_ ? sizeof(Bits) : 0; }
  /// These two are for sets that have been shrunk.
  [[nodiscard]] std::uint64_t hash() const;
  bool operator==(const ByteSet& other) const;

 private:
  static constexpr unsigned word_bits = 64;
  using Bits = std::array<std::uint64_t, page_bytes / word_bits>;

  bool set_bits(unsigned first, unsigned end) {
    if ((first % word_bits) + (end - first) > word_bits) {
      return set_words(first, end);
    }
    const std::uint64_t mask = ~std::uint64_t{0} >> (word_bits - (end - first))
                                                        << first % word_bits;
    std::uint64_t& word = (*bits_)[first / word_bits];
    const bool is_new = (word & mask) != mask;
    word |= mask;
    return is_new;
  }
  bool set_words(unsigned first, unsigned end);
  bool add_apart(unsigned first, unsigned end);
  void make_bitmap();
  [[nodiscard]] std::uint64_t word(unsigned index) const;

  /// The run, which is empty once there is a bitmap.
  std::uint16_t first_ = 0;
  std::uint16_t end_ = 0;
  std::unique_ptr<Bits> bits_;
};

}  // namespace weft::check
