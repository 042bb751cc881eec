#include "core/check/written_bytes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace weft::check {
namespace {

constexpr auto poison_bytes = std::bit_cast<std::array<std::byte, 4>>(WrittenBytes::poison);
constexpr std::byte marked{1};

}  // namespace

WrittenBytes::WrittenBytes(std::span<std::byte> memory)
    : memory_(memory), marks_(core::allocate_on_host(memory.size() + 1)) {
  std::memset(marks_.get(), 0, memory.size());
  const std::size_t whole_words = memory.size() / sizeof poison;
  std::fill_n(reinterpret_cast<std::uint32_t*>(memory.data()), whole_words, poison);
  std::copy_n(poison_bytes.begin(), memory.size() % sizeof poison,
              memory.data() + (whole_words * sizeof poison));
}

void WrittenBytes::mark(std::size_t offset, std::size_t bytes) {
  std::fill_n(marks_.get() + offset, bytes, marked);
}

void WrittenBytes::inherit(std::size_t offset, const WrittenBytes& source,
                           std::size_t source_offset, std::size_t bytes) {
  const std::optional<std::size_t> gap = source.first_unwritten(source_offset, bytes);
  const std::size_t whole = gap ? *gap - source_offset : bytes;
  mark(offset, whole);
  for (std::size_t index = whole; index < bytes; ++index) {
    marks_.get()[offset + index] = source.is_written(source_offset + index) ? marked : std::byte{};
  }
  if (gap && offset + whole < written_prefix_) {
    written_prefix_ = offset + whole;
  }
}

bool WrittenBytes::is_written(std::size_t offset) const {
  const std::size_t word = offset - (offset % sizeof poison);
  const std::size_t end = std::min(word + sizeof poison, memory_.size());
  bool has_lost_poison = false;
  for (std::size_t index = word; index < end; ++index) {
    has_lost_poison |=
        marks_.get()[index] != marked && memory_[index] != poison_bytes[index - word];
  }
  return has_lost_poison || marks_.get()[offset] == marked;
}

std::optional<std::size_t> WrittenBytes::first_unwritten(std::size_t offset,
                                                         std::size_t bytes) const {
  const std::byte* const marks = marks_.get();
  for (const std::size_t end = offset + bytes; offset < end; ++offset) {
    const void* const unmarked = std::memchr(marks + offset, 0, end - offset);
    if (unmarked == nullptr) {
      break;
    }
    offset = static_cast<const std::byte*>(unmarked) - marks;
    if (!is_written(offset)) {
      return offset;
    }
  }
  return std::nullopt;
}

bool WrittenBytes::are_all() {
  const std::size_t known = written_prefix_.load(std::memory_order_relaxed);
  const std::optional<std::size_t> gap = first_unwritten(known, memory_.size() - known);
  written_prefix_.store(gap.value_or(memory_.size()), std::memory_order_relaxed);
  return !gap;
}

}  // namespace weft::check
