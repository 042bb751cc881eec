// The text of a letter. It is portable, so that a test can run it on the host. It counts in 32 bits
// and unrolls nothing, since its registers count for every kernel that prints or asserts.
#pragma once

#include "compiler/ptx/library/device.cuh"
#include "image/gpu_abi.hpp"
#include "image/print.hpp"

namespace weft::ptx::letters {

using image::GpuLetter;
using image::GpuRing;
using image::PrintArgument;
using std::uint32_t;
using std::uint64_t;
using Kind = PrintArgument::Kind;

template <class T>
HELPER T unaligned(const char* at) {
  T value;
  __builtin_memcpy(&value, at, sizeof value);
  return value;
}

HELPER uint32_t length_of(const char* text, uint32_t most) {
  uint32_t length = 0;
#pragma GCC unroll 1
  while (length < most && text[length] != 0) ++length;
  return length;
}

/// Follows a format as the host will. Only what it prints with %s may be read as text.
class Conversions {
 public:
  static constexpr int not_text = -1;

  DEVICE explicit Conversions(const char* format) : at_(format) {}

  /// The most characters that are printed of the next argument, which starts with `value`.
  DEVICE int next(const char* value, uint32_t bytes) {
    while (*at_ != 0) {
      const char each = *at_++;
      if (!is_inside_) {
        is_inside_ = each == '%';
        precision_ = unlimited;
        is_after_dot_ = false;
      } else if (each == '*') {
        const int given = bytes >= sizeof(int) ? unaligned<int>(value) : 0;
        if (is_after_dot_) precision_ = given < 0 ? unlimited : given;
        return not_text;
      } else if (each == '.') {
        is_after_dot_ = true;
        precision_ = 0;
      } else if (each >= '0' && each <= '9') {
        if (is_after_dot_ && precision_ < unlimited) precision_ = (precision_ * 10) + (each - '0');
      } else if (!is_modifier(each)) {
        is_inside_ = false;
        if (each != '%') return each == 's' ? precision_ : not_text;
      }
    }
    return not_text;
  }

 private:
  static constexpr int unlimited = GpuRing::capacity;

  static DEVICE bool is_modifier(char each) {
    return each == '-' || each == '+' || each == ' ' || each == '#' || each == 'v' || each == 'h' ||
           each == 'l' || each == 'L' || each == 'z' || each == 'j' || each == 't';
  }

  const char* at_;
  int precision_ = unlimited;
  bool is_inside_ = false;
  bool is_after_dot_ = false;
};

/// A letter's part of the ring, which may go round its end. One of no bytes only measures.
struct Page {
  DEVICE void put(uint32_t offset, const void* data, uint32_t count) const {
#pragma GCC unroll 1
    for (uint32_t done = 0; done < count && offset + done < bytes; ++done) {
      ring->bytes[(start + offset + done) % GpuRing::capacity] =
          static_cast<const std::byte*>(data)[done];
    }
  }

  GpuRing* ring;
  uint32_t start;
  uint32_t bytes;
};

/// Writes what follows the header, and returns its end. The ring starts as 0, which ends each text.
inline DEVICE uint32_t compose(const Page& page, const GpuLetter& header, const char* format,
                               const char* arguments) {
  const uint32_t first_argument = sizeof header + header.format_bytes;
  page.put(sizeof header, format, header.format_bytes);
  page.put(first_argument, arguments, header.argument_bytes);

  uint32_t end = first_argument + header.argument_bytes;
  Conversions conversions(format);
  for (uint32_t at = 0; at < header.argument_bytes;) {
    const auto type = unaligned<PrintArgument>(arguments + at);
    const uint32_t value = at + sizeof type;
    const int most = conversions.next(arguments + value, type.element_bytes);
    if (type.kind == Kind::string && most == Conversions::not_text) {
      const Kind kind = Kind::pointer;
      page.put(first_argument + at + offsetof(PrintArgument, kind), &kind, sizeof kind);
    } else if (type.kind == Kind::string) {
      const auto* text = unaligned<const char*>(arguments + value);
      if (text == nullptr) text = "(null)";
      const uint32_t length = length_of(text, most);
      const uint64_t offset = end;
      page.put(first_argument + value, &offset, sizeof offset);
      page.put(end, text, length);
      if (end <= GpuRing::capacity) end += length + 1;  // Beyond that it is lost anyway.
    }
    at = value + (type.element_bytes * type.elements);
  }
  return end;
}

}  // namespace weft::ptx::letters
