#pragma once

#include <bit>
#include <cstdint>

namespace weft::cpu::check {

/// Bit n stands for the nth work-item of a vector or of a warp.
using LaneSet = std::uint64_t;

/// `count` is from 1 to 64.
constexpr std::uint64_t run_of_bits(unsigned first, unsigned count) {
  return ~std::uint64_t{0} >> (64 - count) << first;
}

void for_each_bit(std::uint64_t bits, const auto& visit) {
  for (; bits != 0; bits &= bits - 1) {
    visit(static_cast<unsigned>(std::countr_zero(bits)));
  }
}

/// Calls `visit(first, count)` for each unbroken run.
void for_each_run(std::uint64_t bits, const auto& visit) {
  while (bits != 0) {
    const unsigned first = std::countr_zero(bits);
    const unsigned count = std::countr_one(bits >> first);
    visit(first, count);
    bits &= ~run_of_bits(first, count);
  }
}

}  // namespace weft::cpu::check
