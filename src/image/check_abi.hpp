#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

/// The contract between the CPU device and code that is built for Purpose::checking.
///
/// Such code tests each access against a slot, and goes straight on if that admits it. All else,
/// the first access included, is put to the device, which opens a slot only for memory that it has
/// no further questions about.
namespace weft::image {

enum class CheckKind : std::uint8_t {
  // Accesses. An update both reads and writes.
  read,
  write,
  update,
  // Notes, of which some carry a word.
  stray_read,     ///< Outside a variable whose size the code knows. The word is the offset.
  stray_write,    ///< Likewise.
  barrier,        ///< The work-items are about to wait at it.
  warp_function,  ///< The word is its mask.
  retirement,     ///< A CUDA thread returns early, which excuses it from later meetings.
  fence,
  release,  ///< The word is the pointer that is about to be freed.
};

/// What the source does at one place.
struct CheckSite {
  enum Flag : std::uint8_t {
    atomic = 1,      ///< Or volatile. It races with no other of its kind.
    releases = 2,    ///< An atomic that hands earlier writes on to other work-items.
    bulk = 4,        ///< A read that takes in bytes which need have no value, such as padding.
    whole_copy = 8,  ///< A bulk read of a whole struct, not all of which can be padding.
    anchored = 16,   ///< The root is surely the start of what the access is meant for.
    copies = 32,     ///< The value of the write is at the address that it gives as its value.
    quiet = 64,      ///< It cannot race. It shares its slot only with others such.
  };

  const char* file;
  const char* variable;  ///< What to call the root, if the code knows it. Otherwise null.
  std::uint64_t variable_bytes;
  std::uint64_t bytes;  ///< Of a stray access.
  std::uint32_t line;
  std::uint32_t number;  ///< Sites that are near each other have different ones.
  std::uint32_t slot;
  std::uint32_t alignment;
  CheckKind kind;
  std::uint8_t flags;
  std::uint8_t value_bytes;  ///< How much of what it writes a write gives as its value.

  [[nodiscard]] bool is(Flag flag) const { return (flags & flag) != 0; }
};

struct CheckedVariable {
  enum class Kind : std::uint8_t { own, dynamic, library };

  const char* name;
  std::uint64_t offset;
  std::uint64_t bytes;
  Kind kind;
};

struct CheckedKernel {
  /// It may write through pointers that are not among its arguments.
  static constexpr std::uint64_t writes_anywhere = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t slots;
  std::uint64_t local_alignment;  ///< Its local variables start at the first multiple of this.
  std::uint64_t local_count;
  const CheckedVariable* locals;
  std::uint64_t written_count;
  const std::uint64_t* written;  ///< Where the arguments hold the pointers that it writes through.
};

/// Admits the aligned accesses that lie within so many bytes from `start`.
struct CheckSlot {
  std::uintptr_t start = 0;
  std::uint64_t bytes = 0;
};

inline constexpr std::size_t most_checked_lanes = 64;

/// As the stride of a series: its members are listed in the CheckState.
inline constexpr std::int64_t listed = std::numeric_limits<std::int64_t>::min();

/// One thread's. Its slots follow it. Only a series that is `listed` uses its arrays.
struct CheckState {
  static constexpr std::size_t spare_bytes = 4096;

  alignas(128) std::array<std::uint64_t, most_checked_lanes> addresses;
  std::array<std::uint64_t, most_checked_lanes> words;
  std::array<std::byte, spare_bytes> spare;  ///< Where a refused access goes. It reads zeros.
};

}  // namespace weft::image
