#include "devices/nvidia/mailbox.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <span>
#include <vector>

#include "base/log.hpp"
#include "base/units.hpp"
#include "image/print.hpp"

namespace weft::nvidia {
namespace {

using image::GpuLetter;
using image::GpuRing;

/// Moves the next letter out, with a 0 after it. Empty if there is none yet.
std::vector<std::byte> take_letter(GpuRing& ring) {
  const std::size_t start = ring.consumed % GpuRing::capacity;
  const std::uint32_t stated =
      std::atomic_ref(reinterpret_cast<GpuLetter&>(ring.bytes[start]).bytes)
          .load(std::memory_order_acquire);
  if (stated < sizeof(GpuLetter) || stated > GpuRing::capacity || stated % sizeof(GpuLetter) != 0) {
    return {};
  }
  std::vector<std::byte> letter(stated + 1);
  const std::size_t before_end = std::min<std::size_t>(stated, GpuRing::capacity - start);
  std::swap_ranges(letter.data(), letter.data() + before_end, ring.bytes.data() + start);
  std::swap_ranges(letter.data() + before_end, letter.data() + stated, ring.bytes.data());
  std::atomic_ref(ring.consumed).store(ring.consumed + stated, std::memory_order_release);
  return letter;
}

/// Turns the offsets of strings into addresses.
void find_strings(std::span<std::byte> arguments, std::span<const std::byte> letter) {
  for (image::PrintArgument type{}; arguments.size() >= sizeof type;) {
    std::memcpy(&type, arguments.data(), sizeof type);
    arguments = arguments.subspan(sizeof type);
    const std::size_t bytes = std::size_t{type.element_bytes} * type.elements;
    if (bytes > arguments.size()) {
      return;
    }
    if (type.kind == image::PrintArgument::Kind::string) {
      std::uint64_t offset = 0;
      std::memcpy(&offset, arguments.data(), std::min(bytes, sizeof offset));
      std::ranges::fill(arguments.first(bytes), std::byte{0});
      if (type.element_bytes == sizeof(void*) && bytes != 0 && offset != 0 &&
          offset < letter.size()) {
        const std::byte* const text = &letter[offset];
        std::memcpy(arguments.data(), static_cast<const void*>(&text), sizeof text);
      }
    }
    arguments = arguments.subspan(bytes);
  }
}

/// A kernel that strays can write anything here, so nothing in a letter is trusted.
std::string text_of(const GpuLetter& head, std::span<std::byte> letter) {
  const std::span<std::byte> body = letter.subspan(sizeof head);
  if (std::uint64_t{head.format_bytes} + head.argument_bytes >= body.size()) {
    return {};
  }
  const std::span<std::byte> arguments = body.subspan(head.format_bytes, head.argument_bytes);
  find_strings(arguments, letter);
  return image::format_print(reinterpret_cast<const char*>(body.data()), arguments);
}

}  // namespace

bool deliver_letters(GpuRing& ring, std::FILE* output, std::FILE* errors) {
  bool has_printed = false;
  bool has_failed_assertion = false;
  // One ring's worth is all that can have been there at the start.
  for (const std::uint64_t start = ring.consumed; ring.consumed - start < GpuRing::capacity;) {
    std::vector<std::byte> letter = take_letter(ring);
    if (letter.empty()) {
      break;
    }
    GpuLetter head{};
    std::memcpy(&head, letter.data(), sizeof head);
    const bool is_output = head.kind == GpuLetter::Kind::output;
    const std::string text = text_of(head, letter);
    std::fwrite(text.data(), 1, text.size(), is_output ? output : errors);
    (is_output ? has_printed : has_failed_assertion) = true;
  }
  if (has_printed) {
    std::fflush(output);
  }
  if (std::atomic_ref has_lost(ring.has_lost); has_lost != 0) {
    has_lost = 0;
    tell_user(fmt::format("some output of kernels is lost, as they wrote over {} of it at once",
                          to_string(Size{GpuRing::capacity})));
  }
  return has_failed_assertion;
}

}  // namespace weft::nvidia
