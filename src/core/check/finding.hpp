#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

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
  std::string function;  ///< Of the host. If it has no line, then with the offset in its file.
};

struct Finding {
  Fault fault{};
  Deed deed;
  std::optional<Deed> other;  ///< The other of two that clash.
  std::string allocation;     ///< Such as "local variable 'tile' of 64 bytes". It may be empty.
  std::string detail;         ///< Such as "at offset 64, just past the end".
  std::uint64_t count = 1;
  std::optional<std::uint32_t> rank;  ///< `report` fills it in.
};

/// Findings of one fault at one line count as one, and the first speaks for all. Thread-safe.
void report(const Finding& finding) noexcept;

/// The same for all findings that count as one.
std::string key_of(const Finding& finding);

/// For programs, such as "out_of_bounds". It never changes.
std::string_view name_of(Fault fault);

/// Such as "app.cu:12", or as much as is known. It may be empty.
std::string place_of(const Deed& deed);
/// One line, such as "access out of bounds in kernel 'blur' at app.cu:12".
std::string headline_of(const Finding& finding);
/// The headline, and indented lines with the rest but for the count.
std::string to_text(const Finding& finding);

}  // namespace weft::check
