#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "devices/cpu/check/bits.hpp"

namespace weft::cpu::check {

/// Which bytes of local memory the group has written.
class LocalMarks {
 public:
  explicit LocalMarks(std::span<const std::byte> local)
      : start_(reinterpret_cast<std::uintptr_t>(local.data())), words_((local.size() / 64) + 1) {}

  void clear() { std::ranges::fill(words_, 0); }

  /// Returns how many had no mark.
  std::uint64_t mark(std::uintptr_t address, std::uint64_t bytes) {
    std::uint64_t fresh = 0;
    for_each_word(address, bytes, [&](std::size_t index, std::uint64_t bits) {
      fresh += std::popcount(bits & ~words_[index]);
      words_[index] |= bits;
    });
    return fresh;
  }

  [[nodiscard]] bool has_all(std::uintptr_t address, std::uint64_t bytes) const {
    std::uint64_t missing = 0;
    for_each_word(address, bytes,
                  [&](std::size_t index, std::uint64_t bits) { missing |= bits & ~words_[index]; });
    return missing == 0;
  }

 private:
  void for_each_word(std::uintptr_t address, std::uint64_t bytes, const auto& visit) const {
    for (std::uint64_t at = address - start_, end = at + bytes; at < end;) {
      const unsigned count = std::min(64 - (at % 64), end - at);
      visit(at / 64, run_of_bits(at % 64, count));
      at += count;
    }
  }

  std::uintptr_t start_;
  std::vector<std::uint64_t> words_;
};

}  // namespace weft::cpu::check
