// printf and assert, which write letters to the host as image/gpu_abi.hpp describes.

#include <string_view>

#include "compiler/ptx/library/letters.cuh"

using namespace weft::image;
using namespace weft::ptx::letters;

extern "C" {
DEVICE GpuMailbox weft_mailbox;
static_assert(std::string_view(gpu_mailbox_symbol) == "weft_mailbox");
}

namespace {

constexpr uint64_t lost = ~uint64_t{0};

/// Lets a thread that polls give way to the one that it waits for.
HELPER void give_way() { asm volatile("nanosleep.u32 32;" ::: "memory"); }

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
