#include "core/check/order/byte_set.hpp"

#include <bit>
#include <utility>

namespace weft::check {
namespace {

/// The bits of word `index` that stand for the bytes before `end`.
std::uint64_t bits_before(unsigned end, unsigned index) {
  const unsigned count = end - std::min(end, index * 64);
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

std::uint64_t bits_between(unsigned first, unsigned end, unsigned index) {
  return bits_before(end, index) & ~bits_before(first, index);
}

}  // namespace

bool ByteSet::set_words(unsigned first, unsigned end) {
  std::uint64_t fresh = 0;
  for (unsigned index = first / word_bits; index * word_bits < end; ++index) {
    const std::uint64_t mask = bits_between(first, end, index);
    fresh |= mask & ~(*bits_)[index];
    (*bits_)[index] |= mask;
  }
  return fresh != 0;
}

bool ByteSet::add_apart(unsigned first, unsigned end) {
  if (first_ != end_) {
    make_bitmap();
    return set_bits(first, end);
  }
  first_ = first;
  end_ = end;
  return true;
}

void ByteSet::make_bitmap() {
  bits_ = std::make_unique<Bits>();
  set_words(std::exchange(first_, 0), std::exchange(end_, 0));
}

void ByteSet::add(const ByteSet& other) {
  if (!other.bits_) {
    if (other.first_ != other.end_) {
      add(other.first_, other.end_);
    }
    return;
  }
  if (!bits_) {
    make_bitmap();
  }
  std::ranges::transform(*bits_, *other.bits_, bits_->begin(), std::bit_or());
}

void ByteSet::shrink() {
  if (!bits_) {
    return;
  }
  unsigned count = 0;
  unsigned first = page_bytes;
  unsigned end = 0;
  for (unsigned index = 0; index < bits_->size(); ++index) {
    if (const std::uint64_t each = (*bits_)[index]; each != 0) {
      count += std::popcount(each);
      first = std::min<unsigned>(first, (index * word_bits) + std::countr_zero(each));
      end = (index * word_bits) + std::bit_width(each);
    }
  }
  if (first + count == end) {
    first_ = first;
    end_ = end;
    bits_.reset();
  }
}

std::uint64_t ByteSet::word(unsigned index) const {
  return bits_ ? (*bits_)[index] : bits_between(first_, end_, index);
}

bool ByteSet::contains(unsigned offset) const {
  return (word(offset / word_bits) >> offset % word_bits & 1) != 0;
}

std::optional<unsigned> ByteSet::first_shared(const ByteSet& other, unsigned from) const {
  const unsigned first = std::max<unsigned>(from, std::max(first_, other.first_));
  const unsigned end = std::min(bits_ ? page_bytes : end_, other.bits_ ? page_bytes : other.end_);
  for (unsigned index = first / word_bits; first < end && index * word_bits < end; ++index) {
    if (const std::uint64_t both = word(index) & other.word(index) & ~bits_before(from, index)) {
      return (index * word_bits) + std::countr_zero(both);
    }
  }
  return std::nullopt;
}

std::uint64_t ByteSet::hash() const {
  std::uint64_t sum = (std::uint64_t{first_} * page_bytes) + end_;
  for (unsigned index = 0; bits_ && index < bits_->size(); ++index) {
    sum = (sum * 31) + (*bits_)[index];
  }
  return sum;
}

bool ByteSet::operator==(const ByteSet& other) const {
  return bits_ && other.bits_ ? *bits_ == *other.bits_
                              : first_ == other.first_ && end_ == other.end_;
}

}  // namespace weft::check
