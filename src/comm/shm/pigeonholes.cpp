#include "comm/shm/pigeonholes.hpp"

#include <bit>
#include <limits>

#include "comm/error.hpp"
#include "comm/progress.hpp"
#include "comm/tuning.hpp"
#include "core/stream_copy.hpp"

namespace weft::comm::shm {
namespace {

constexpr std::size_t holes = std::numeric_limits<std::uint64_t>::digits;
/// The bits have a cache line to themselves, and the one that is fetched with it.
constexpr std::size_t front_bytes = 128;

constexpr std::size_t holes_for(std::size_t bytes) {
  return (bytes + tuning::pigeonhole_bytes - 1) / tuning::pigeonhole_bytes;
}

static_assert(holes_for(tuning::most_pigeonholed_bytes) < holes);

bool is_suitable(std::size_t bytes) {
  return bytes > eager_limit && bytes <= tuning::most_pigeonholed_bytes;
}

std::uint64_t bits_of(const Pigeonholes::Slip& slip) {
  return ((std::uint64_t{1} << holes_for(slip.bytes)) - 1) << slip.first_hole;
}

/// The bits at which so many free holes start.
std::uint64_t gaps_in(std::uint64_t taken, std::size_t length) {
  std::uint64_t starts = ~taken;
  for (std::size_t distance = 1; distance < length; ++distance) {
    starts &= ~taken >> distance;
  }
  return starts;
}

/// AMD's cores come in groups, and it takes longer to move a line between two than through memory.
bool may_be_far_apart() {
#ifdef __x86_64__
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

void fill(std::byte* hole, Segments body) {
  if (body.size() == 1 && body[0].size > tuning::most_cached_body_bytes && may_be_far_apart()) {
    core::stream_copy(hole, body[0].start, body[0].size);
  } else {
    gather(body, hole);
  }
}

}  // namespace

Pigeonholes& Pigeonholes::own() {
  static auto* const pigeonholes = new Pigeonholes;  // Static destructors may still receive.
  return *pigeonholes;
}

Pigeonholes::Pigeonholes() : pages_(front_bytes + (holes * tuning::pigeonhole_bytes)) {}

std::byte* Pigeonholes::address_of(const Slip& slip) const {
  return pages_.data() + front_bytes + (slip.first_hole * tuning::pigeonhole_bytes);
}

std::optional<Pigeonholes::Slip> Pigeonholes::leave(Segments body) {
  if (!is_suitable(size_of(body)) || !is_on_host(body)) {
    return std::nullopt;
  }
  Slip slip{.bytes = static_cast<std::uint32_t>(size_of(body))};
  std::uint64_t taken = taken_.load(std::memory_order_relaxed);
  do {
    // The lowest gap is the likeliest to be in a cache, and the others may never take memory.
    slip.first_hole = std::countr_zero(gaps_in(taken, holes_for(slip.bytes)));
    if (slip.first_hole == holes) {
      return std::nullopt;
    }
  } while (!taken_.compare_exchange_weak(taken, taken | bits_of(slip), std::memory_order_acquire));
  fill(address_of(slip), body);
  taken_.fetch_or(bits_of(slip), std::memory_order_release);  // Only to publish the bytes.
  return slip;
}

Scratch Pigeonholes::collect(const Slip& slip) {
  if (!is_suitable(slip.bytes) || slip.first_hole > holes - holes_for(slip.bytes) ||
      (~taken_.load(std::memory_order_acquire) & bits_of(slip)) != 0) {
    refuse(Fault::invalid_argument, "its body is not where it says");
  }
  return {address_of(slip), [this, bits = bits_of(slip)](const std::byte*) {
            if (!Progress::is_inherited()) {  // A forked child has copies of its parent's shares.
              taken_.fetch_and(~bits, std::memory_order_release);
            }
          }};
}

}  // namespace weft::comm::shm
