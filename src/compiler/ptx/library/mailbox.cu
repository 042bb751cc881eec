// printf and assert, which write letters to the host as image/gpu_abi.hpp describes.

#include <string_view>

#include "compiler/ptx/library/device.cuh"
#include "image/gpu_abi.hpp"
#include "image/print.hpp"

using std::uint32_t;
using std::uint64_t;
using namespace weft::image;

extern "C" {
DEVICE GpuMailbox weft_mailbox;
static_assert(std::string_view(gpu_mailbox_symbol) == "weft_mailbox");
}

namespace {

using Kind = PrintArgument::Kind;

constexpr uint64_t lost = ~uint64_t{0};

template <class T>
HELPER T unaligned(const char* at) {
  T value;
  __builtin_memcpy(&value, at, sizeof value);
  return value;
}

HELPER uint32_t length_of(const char* text, uint32_t most) {
  uint32_t length = 0;
#pragma nounroll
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
  DEVICE void put(uint64_t offset, const void* data, uint32_t count) const {
#pragma nounroll
    for (uint32_t done = 0; done < count && offset + done < bytes; ++done) {
      ring->bytes[(start + offset + done) % GpuRing::capacity] =
          static_cast<const std::byte*>(data)[done];
    }
  }

  GpuRing* ring;
  uint64_t start;
  uint64_t bytes;
};

/// Writes what follows the header, and returns its end. The ring starts as 0, which ends each text.
DEVICE uint64_t compose(const Page& page, const GpuLetter& header, const char* format,
                        const char* arguments) {
  const uint64_t first_argument = sizeof header + header.format_bytes;
  page.put(sizeof header, format, header.format_bytes);
  page.put(first_argument, arguments, header.argument_bytes);

  uint64_t end = first_argument + header.argument_bytes;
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
      page.put(first_argument + value, &end, sizeof end);
      page.put(end, text, length);
      end += length + 1;
    }
    at = value + (type.element_bytes * type.elements);
  }
  return end;
}

HELPER uint64_t add_to(uint64_t& counter, uint64_t amount) {
  uint64_t before;
  asm volatile("atom.acq_rel.gpu.add.u64 %0, [%1], %2;"
               : "=l"(before)
               : "l"(&counter), "l"(amount)
               : "memory");
  return before;
}

HELPER uint64_t consumed_of(const GpuRing& ring) {
  uint64_t count;
  asm volatile("ld.acquire.sys.u64 %0, [%1];" : "=l"(count) : "l"(&ring.consumed) : "memory");
  return count;
}

HELPER GpuLetter& letter_at(GpuRing& ring, uint64_t place) {
  return *reinterpret_cast<GpuLetter*>(&ring.bytes[place % GpuRing::capacity]);
}

/// Returns the letter's place, or `lost`.
DEVICE __attribute__((noinline)) uint64_t send(GpuLetter::Kind kind, const char* format,
                                               const char* arguments, uint32_t argument_bytes) {
  const auto [ring, counters] = weft_mailbox;
  if (ring == nullptr) return lost;
  const GpuLetter header = {0, length_of(format, GpuRing::capacity) + 1, argument_bytes, kind};
  const uint64_t end = compose({}, header, format, arguments);
  const uint64_t bytes = (end + sizeof header - 1) / sizeof header * sizeof header;

  // Letters that claimed later may already have been consumed, so this may be negative.
  const uint64_t claimed = add_to(counters->claimed, bytes) + bytes;
  if (static_cast<std::int64_t>(claimed - consumed_of(*ring)) > std::int64_t{GpuRing::capacity}) {
    add_to(counters->claimed, 0 - bytes);
    asm volatile("st.relaxed.sys.u64 [%0], 1;" ::"l"(&ring->has_lost) : "memory");
    return lost;
  }
  const uint64_t place = add_to(counters->placed, bytes);
  compose({ring, place, end}, header, format, arguments);
  GpuLetter& letter = letter_at(*ring, place);
  letter.format_bytes = header.format_bytes;
  letter.argument_bytes = argument_bytes;
  letter.kind = kind;
  asm volatile("st.release.sys.u32 [%0], %1;" ::"l"(&letter.bytes),
               "r"(static_cast<uint32_t>(bytes))
               : "memory");
  return place;
}

/// A trap stops other threads in the middle of their letters, and the host cannot read past those.
HELPER void wait_for_letters_before(uint64_t place) {
  GpuRing& ring = *weft_mailbox.ring;
  for (uint64_t at = consumed_of(ring); at < place;) {
    uint32_t bytes;
    asm volatile("ld.acquire.sys.u32 %0, [%1];"
                 : "=r"(bytes)
                 : "l"(&letter_at(ring, at).bytes)
                 : "memory");
    if (bytes == 0) give_way();
    const uint64_t consumed = consumed_of(ring);
    at = consumed > at ? consumed : at + bytes;
  }
  asm volatile("fence.sc.sys;" ::: "memory");
}

template <class T, Kind kind>
struct __attribute__((packed)) Packed {
  DEVICE Packed(T given) : value(given) {}

  PrintArgument type = {kind, sizeof(T), 1};
  T value;
};
using Text = Packed<const char*, Kind::string>;
using Number = Packed<int, Kind::integer>;

}  // namespace

extern "C" {

DEVICE int __weft_print(const char* format, const char* arguments, uint32_t bytes) {
  return send(GpuLetter::Kind::output, format, arguments, bytes) == lost ? -1 : 0;
}

DEVICE __attribute__((noinline)) void __weft_assert_failed(const char* expression, const char* file,
                                                           int line, const char* function) {
  const struct {
    Text file;
    Number line;
    Text function;
    Number block[3], thread[3];
    Text expression;
  } arguments = {
      file,
      line,
      function,
      {__nvvm_read_ptx_sreg_ctaid_x(), __nvvm_read_ptx_sreg_ctaid_y(),
       __nvvm_read_ptx_sreg_ctaid_z()},
      {__nvvm_read_ptx_sreg_tid_x(), __nvvm_read_ptx_sreg_tid_y(), __nvvm_read_ptx_sreg_tid_z()},
      expression};
  const uint64_t place =
      send(GpuLetter::Kind::failed_assertion,
           "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
           reinterpret_cast<const char*>(&arguments), sizeof arguments);
  if (place != lost) wait_for_letters_before(place);
}
}
