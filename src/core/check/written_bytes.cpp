#include "core/check/written_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "core/check/pages.hpp"

// They are null unless ThreadSanitizer is in the process.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsBegin(const char* file, int line);
extern "C" [[gnu::weak]] void AnnotateIgnoreReadsEnd(const char* file, int line);
// NOLINTEND(readability-identifier-naming)

namespace weft::check {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t word_bytes = sizeof WrittenBytes::poison;
constexpr int marked = 0xff;
/// Smaller writes leave the prefix alone, as all threads read it.
constexpr std::size_t least_extension = 4096;

/// The threads of a launch set marks and look at them with no lock. A mark is only ever set while
/// they do, so one that is seen late costs no more than another look. This tells ThreadSanitizer,
/// which then overlooks writes as well as reads.
struct HarmlessRace {
  HarmlessRace() {
    if (AnnotateIgnoreReadsBegin != nullptr) {
      AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
    }
  }
  HarmlessRace(const HarmlessRace&) = delete;
  HarmlessRace& operator=(const HarmlessRace&) = delete;
  ~HarmlessRace() {
    if (AnnotateIgnoreReadsEnd != nullptr) {
      AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
    }
  }
};

/// calloc leaves fresh pages untouched.
core::Allocation allocate_marks(std::size_t bytes) {
  void* const marks = std::calloc(bytes + word_bytes, 1);
  if (marks == nullptr) {
    core::fail_to_allocate(bytes);
  }
  return {static_cast<std::byte*>(marks), [](std::byte* address) { std::free(address); }};
}

void fill_with_poison(std::span<std::byte> memory) {
  const std::size_t words = memory.size() / word_bytes;
  std::fill_n(reinterpret_cast<std::uint32_t*>(memory.data()), words, WrittenBytes::poison);
  std::memcpy(memory.data() + (words * word_bytes), &WrittenBytes::poison,
              memory.size() % word_bytes);
}

}  // namespace

WrittenBytes::WrittenBytes(std::span<std::byte> memory)
    : memory_(memory), marks_(allocate_marks(memory.size())) {
  fill_with_poison(memory_);
}

void WrittenBytes::reset() {
  unmark(0, memory_.size());
  fill_with_poison(memory_);
}

void WrittenBytes::mark_beyond_prefix(std::size_t offset, std::size_t bytes) {
  const HarmlessRace race;
  const std::size_t known = written_prefix_.load(std::memory_order_relaxed);
  if (offset <= known && (bytes >= least_extension || bytes == memory_.size())) {
    extend_prefix(known, offset + bytes);
  } else {
    std::memset(marks_.get() + offset, marked, bytes);
  }
}

void WrittenBytes::extend_prefix(std::size_t known, std::size_t end) {
  while (known < end && !written_prefix_.compare_exchange_weak(known, end)) {
  }
  if (known < end && end == memory_.size()) {
    discard_pages_in({marks_.get(), memory_.size()});
  }
}

void WrittenBytes::unmark(std::size_t offset, std::size_t bytes) {
  const std::size_t end = offset + bytes;
  std::size_t known = written_prefix_;
  while (offset < known && !written_prefix_.compare_exchange_weak(known, offset)) {
  }
  if (end < known) {
    std::memset(marks_.get() + end, marked, known - end);
  }
  // Reading a page that was never touched does not give it memory.
  std::replace(marks_.get() + offset, marks_.get() + end, std::byte{marked}, std::byte{0});
}

void WrittenBytes::inherit(std::size_t offset, const WrittenBytes& source,
                           std::size_t source_offset, std::size_t bytes) {
  bool is_written = true;
  for (std::size_t done = 0; done < bytes; is_written = !is_written) {
    const std::size_t end =
        source.find(!is_written, source_offset + done, source_offset + bytes) - source_offset;
    if (is_written) {
      mark(offset + done, end - done);
    } else {
      unmark(offset + done, end - done);
    }
    done = end;
  }
}

WrittenBytes::Mask WrittenBytes::unmarked_in(std::size_t word) const {
  Mask marks = 0;
  std::memcpy(&marks, marks_.get() + word, word_bytes);
  if (const std::size_t known = written_prefix_.load(std::memory_order_relaxed); word < known) {
    marks |= known - word < word_bytes ? (Mask{1} << (8 * (known - word))) - 1 : ~Mask{0};
  }
  return ~marks;
}

bool WrittenBytes::has_lost_poison(std::size_t word) const {
  std::uint32_t value = poison;
  if (word + word_bytes <= memory_.size()) {
    std::memcpy(&value, &memory_[word], word_bytes);
  } else if (word < memory_.size()) {
    std::memcpy(&value, &memory_[word], memory_.size() - word);
  } else {
    return false;
  }
  return ((value ^ poison) & unmarked_in(word)) != 0;
}

// Among millions of random words written unseen, one may well look like poison, as may a last byte.
WrittenBytes::Mask WrittenBytes::unwritten_in(std::size_t word) const {
  const Mask unmarked = unmarked_in(word);
  if (unmarked == 0 || has_lost_poison(word)) {
    return 0;
  }
  const bool is_cut_short = word + word_bytes > memory_.size();
  const bool is_chance = word != 0 && has_lost_poison(word - word_bytes) &&
                         (is_cut_short || has_lost_poison(word + word_bytes));
  return is_chance ? 0 : unmarked;
}

std::size_t WrittenBytes::find(bool is_written, std::size_t offset, std::size_t end) const {
  const HarmlessRace race;
  if (!is_written && offset < end) {
    offset = std::clamp(written_prefix_.load(std::memory_order_relaxed), offset, end);
    const void* const unmarked = std::memchr(marks_.get() + offset, 0, end - offset);
    offset = unmarked != nullptr ? static_cast<const std::byte*>(unmarked) - marks_.get() : end;
  }
  while (offset < end) {
    const std::size_t word = offset - (offset % word_bytes);
    const Mask wanted = is_written ? ~unwritten_in(word) : unwritten_in(word);
    if (const Mask ahead = wanted >> (8 * (offset - word)); ahead != 0) {
      return std::min(offset + (std::countr_zero(ahead) / 8), end);
    }
    offset = word + word_bytes;
  }
  return end;
}

std::optional<std::size_t> WrittenBytes::first_unwritten(std::size_t offset,
                                                         std::size_t bytes) const {
  const std::size_t gap = find(/*is_written=*/false, offset, offset + bytes);
  return gap != offset + bytes ? std::optional(gap) : std::nullopt;
}

bool WrittenBytes::are_all() {
  const std::size_t known = written_prefix_.load(std::memory_order_relaxed);
  const std::size_t gap = find(/*is_written=*/false, known, memory_.size());
  extend_prefix(known, gap);
  return gap == memory_.size();
}

}  // namespace weft::check
