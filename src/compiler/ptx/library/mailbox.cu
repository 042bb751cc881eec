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

/// A trap stops other threads in the middle of their letters, and the host cannot read past those.
HELPER void wait_for_letters_before(uint64_t place, GpuRing& ring) {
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

/// Returns whether there was room.
template <GpuLetter::Kind kind>
DEVICE __attribute__((noinline)) bool send(const char* format, const char* arguments,
                                           uint32_t argument_bytes) {
  const auto [ring, counters] = weft_mailbox;
  if (ring == nullptr) return false;
  const GpuLetter header = {0, length_of(format, GpuRing::capacity) + 1, argument_bytes, kind};
  const uint32_t end = compose({}, header, format, arguments);
  const uint32_t bytes = (end + sizeof header - 1) / sizeof header * sizeof header;

  // Letters that claimed later may already have been consumed, so this may be negative.
  const uint64_t claimed = add_to(counters->claimed, bytes) + bytes;
  if (static_cast<std::int64_t>(claimed - consumed_of(*ring)) > std::int64_t{GpuRing::capacity}) {
    add_to(counters->claimed, 0 - uint64_t{bytes});
    asm volatile("st.relaxed.sys.u64 [%0], 1;" ::"l"(&ring->has_lost) : "memory");
    return false;
  }
  const uint64_t place = add_to(counters->placed, bytes);
  compose({ring, static_cast<uint32_t>(place), bytes}, header, format, arguments);
  GpuLetter& letter = letter_at(*ring, place);
  letter.format_bytes = header.format_bytes;
  letter.argument_bytes = argument_bytes;
  letter.kind = kind;
  asm volatile("st.release.sys.u32 [%0], %1;" ::"l"(&letter.bytes), "r"(bytes) : "memory");
  if (kind == GpuLetter::Kind::failed_assertion) wait_for_letters_before(place, *ring);
  return true;
}

/// Packs arguments a byte at a time. Doing them all at once would take ten more registers.
class Arguments {
 public:
  DEVICE void add(int number) { add({Kind::integer, sizeof number, 1}, number); }
  DEVICE void add(const char* text) {
    add({Kind::string, sizeof text, 1}, reinterpret_cast<uint64_t>(text));
  }

  char bytes[10 * (sizeof(PrintArgument) + sizeof(uint64_t))];
  uint32_t size = 0;

 private:
  DEVICE void add(PrintArgument type, uint64_t bits) {
    __builtin_memcpy(bytes + size, &type, sizeof type);
    size += sizeof type;
#pragma nounroll
    for (uint32_t at = 0; at < type.element_bytes; ++at, bits >>= 8)
      bytes[size + at] = static_cast<char>(bits);
    size += type.element_bytes;
  }
};

/// If it called `send` too, the registers of both would count for every kernel that asserts.
DEVICE __attribute__((noinline)) void describe(Arguments& arguments, const char* expression,
                                               const char* file, int line, const char* function) {
  const auto add = [&](auto... each) { (arguments.add(each), ...); };
  add(file, line, function);
  add(__nvvm_read_ptx_sreg_ctaid_x(), __nvvm_read_ptx_sreg_ctaid_y(),
      __nvvm_read_ptx_sreg_ctaid_z());
  add(__nvvm_read_ptx_sreg_tid_x(), __nvvm_read_ptx_sreg_tid_y(), __nvvm_read_ptx_sreg_tid_z());
  add(expression);
}

}  // namespace

extern "C" {

DEVICE int __weft_print(const char* format, const char* arguments, uint32_t bytes) {
  return send<GpuLetter::Kind::output>(format, arguments, bytes) ? 0 : -1;
}

DEVICE void __weft_assert_failed(const char* expression, const char* file, int line,
                                 const char* function) {
  Arguments arguments;
  describe(arguments, expression, file, line, function);
  send<GpuLetter::Kind::failed_assertion>(
      "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", arguments.bytes,
      arguments.size);
}
}
