#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

/// What `weft check` adds to a process.
namespace weft::check {

enum class Fault : std::uint8_t {
  out_of_bounds,
  use_after_free,
  double_free,
  invalid_free,
  misaligned,
  uninitialised,
  race,
  divergent_barrier,
  warp_mask,
  host_access_to_device,
  device_access_to_host,
  unordered,
  leak,
};

struct WorkItem {
  std::array<std::uint64_t, 3> global{};
  std::array<std::uint64_t, 3> local{};
  std::array<std::uint64_t, 3> group{};
};

/// Something that a kernel or the host did.
struct Deed {
  std::string what;    ///< Such as "write of 4 bytes", "barrier" or "cudaFree".
  std::string kernel;  ///< As the source names it. Empty for the host.
  std::string file;    ///< Empty if it is not known.
  std::uint32_t line = 0;
  std::optional<WorkItem> item;
};

struct Finding {
  Fault fault{};
  Deed deed;
  std::optional<Deed> other;  ///< The earlier of two that clash.
  std::string allocation;     ///< Such as "local variable 'tile' of 64 bytes". It may be empty.
  std::string detail;         ///< Such as "at offset 64, just past the end".
  std::uint64_t count = 1;
};

/// Findings of one fault at one line count as one, and the first speaks for all. Thread-safe.
void report(const Finding& finding) noexcept;

}  // namespace weft::check
