#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "core/buffer.hpp"
#include "core/kernel.hpp"
#include "core/recycler.hpp"

/// Commands are values that say what to do, and neither when nor on which device. They keep what
/// they name alive. The API that makes one has checked its ranges.
namespace weft::core {

class Event;
class Plan;
struct Steps;
class Texture;

/// One end of a copy, or what a fill covers: rows in slices, from `start`.
struct Region {
  std::shared_ptr<Buffer> buffer;
  std::uintptr_t start = 0;  ///< An offset into `buffer`, or an address if there is no buffer.
  std::size_t row_pitch = 0;
  std::size_t slice_pitch = 0;

  static Region at(const void* address) {
    return {.start = reinterpret_cast<std::uintptr_t>(address)};
  }

  [[nodiscard]] std::byte* address_in(Place place) const {
    return buffer ? buffer->address_in(place) + start : reinterpret_cast<std::byte*>(start);
  }

  /// Of the start of a row, from `start`.
  [[nodiscard]] std::size_t offset_of(std::size_t row, std::size_t slice) const {
    return (slice * slice_pitch) + (row * row_pitch);
  }

  /// From the first byte to the last, gaps included.
  [[nodiscard]] std::size_t span(const Extent& extent) const {
    return offset_of(extent[1] - 1, extent[2] - 1) + extent[0];
  }

  [[nodiscard]] bool has_gaps(const Extent& extent) const { return span(extent) != volume(extent); }
};

struct Copy {
  Region from;
  Region to;
  Extent extent{};  ///< Bytes in a row, rows in a slice, and slices. None is 0.
  std::shared_ptr<const std::byte> snapshot;  ///< Owns what `from` points to, if anything must.
};

struct Fill {
  Region to;
  Extent extent{};                 ///< As for a copy.
  std::vector<std::byte> pattern;  ///< Its size is a power of two that divides a row's.
};

/// Unused dimensions have one group of one work-item.
struct Grid {
  std::uint32_t dimensions = 1;
  Extent offset{};
  Extent group_count{1, 1, 1};
  image::GroupShape group_shape{1, 1, 1};
  std::shared_ptr<const image::GridPiece> piece;  ///< Null for a whole grid.

  [[nodiscard]] std::uint64_t groups() const { return volume(group_count); }
  [[nodiscard]] std::uint64_t group_items() const {
    return std::uint64_t{group_shape[0]} * group_shape[1] * group_shape[2];
  }

  /// The id of a group. They are numbered with x fastest.
  [[nodiscard]] Extent group_at(std::uint64_t number) const {
    const auto [across, down, deep] = group_count;
    return {number % across, number / across % down, number / across / down};
  }
};

struct Launch {
  using Arguments = RecycledVector<std::byte>;

  /// A buffer whose address the device writes at `offset` in `arguments`.
  struct Binding {
    std::shared_ptr<Buffer> buffer;
    std::uint32_t offset = 0;
    Access access = Access::modify;
    std::shared_ptr<Texture> texture;  ///< Of `buffer`. Its handle is then written instead.
  };

  std::shared_ptr<const Kernel> kernel;
  Grid grid;
  /// Laid out as the kernel's signature says. A local pointer holds the 64-bit size that it needs.
  Arguments arguments;
  RecycledVector<Binding> bindings;
  /// For the local variables that the source gives no size.
  std::uint64_t dynamic_local_bytes = 0;
  /// Of the memory that the kernel can reach by plain addresses, and not through `bindings`.
  std::uint64_t largest_allocation_bytes = 0;
  /// All groups run at the same time, so that they can wait for each other.
  bool is_cooperative = false;
  /// For checks only: how the dynamic local memory is divided, if the API knows.
  std::vector<Range> local_parts;
  /// The other pieces of a grid that has partial groups. They run after `grid`.
  std::vector<Grid> edges;
  std::uint32_t most_compute_units = 0;  ///< Of a CPU, or 0 for all.

  /// Copies `arguments` to `block`, with the addresses that the bindings have on `device`.
  void write_arguments(std::byte* block, Device& device) const;

  /// Calls `visit(offset, bytes)` with the place in `arguments` of each local pointer, and the size
  /// that it asks for.
  void for_each_local_argument(const auto& visit) const {
    for (const image::Argument& argument : kernel->signature().arguments) {
      if (argument.kind == image::ArgumentKind::local_pointer) {
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, &arguments[argument.offset], sizeof bytes);
        visit(argument.offset, bytes);
      }
    }
  }
};

/// Brings part of a buffer to the device's memory, or to the host's, ahead of its use there.
struct Migrate {
  struct Part {
    std::shared_ptr<Buffer> buffer;
    Range range;
  };

  std::vector<Part> parts;
  Access access = Access::read;
  bool to_host = false;
};

/// Moves the pages of an accelerator's managed memory ahead of their use.
struct Prefetch {
  std::span<const std::byte> memory;
  Place to = host;
};

/// Does nothing, and so only passes on the order between other commands.
struct Marker {
  bool is_timed = false;  ///< Even on a queue that keeps no times.
};

/// Work that the core knows nothing of. While it is pending, it holds no thread of the device.
struct Call {
  struct Use {
    std::shared_ptr<Buffer> buffer;
    Range range;
    Access access = Access::read;
    bool is_exact = true;  ///< Otherwise it touches only some of the range, and cannot say which.
  };

  /// Runs when the command's turn comes, on any thread, and must not block. Returns the event whose
  /// end and outcome are the command's, or null if the work is already done.
  std::function<std::shared_ptr<Event>()> start;
  std::vector<Use> uses;  ///< In the memory of the queue's device.
  /// It starts in a moment, so brief commands before it can still be left for a host that waits.
  bool is_brief = false;
  /// Something outside counts on it, so it runs even behind a failure that spreads.
  bool is_owed = false;
};

/// A library's loop over host memory, which the threads of a CPU device share. It is on no queue.
struct Sweep {
  std::uint64_t units = 0;
  std::chrono::nanoseconds time{};  ///< A guess, for one thread.
  std::function<void(std::uint64_t first, std::uint64_t count)> run;
};

/// A library's function, which a device runs in its turn as it would a kernel.
struct Routine {
  /// A CPU calls it on a thread of its pool, where it may wait for sweeps. Any other device gives
  /// it a stream of its driver's, to put work into.
  std::function<void(void* stream)> run;
  std::chrono::nanoseconds time{};  ///< A guess, for one thread of a CPU.
  const char* name = "routine";     ///< For people. It lasts as long as `run`'s code.
};

/// Launches, copies, fills and routines, none with a buffer, that one device runs one after
/// another.
struct Sequence {
  std::shared_ptr<const Steps> steps;
};

/// Runs a graph.
struct Replay {
  std::shared_ptr<const Plan> plan;
};

using Command = std::variant<Marker, Launch, Copy, Fill, Migrate, Prefetch, Call, Sweep, Routine,
                             Sequence, Replay>;

struct Steps {
  struct Step {
    std::shared_ptr<const Command> command;
    /// The device's note that it seemed brief and was not. Only for use through std::atomic_ref.
    mutable bool has_overrun = false;
  };

  /// A form of the whole list that one device has prepared for itself.
  struct Prepared {
    virtual ~Prepared() = default;
  };

  std::vector<Step> list;  ///< Never empty.
  /// The first device to want `prepared` names itself here, and it alone may then touch that.
  mutable std::atomic<const Device*> preparer = nullptr;
  mutable std::unique_ptr<Prepared> prepared;
};

/// Calls `use(buffer, range, access, place)` for all that `command` touches on a device whose
/// memory is `place`.
template <class Use>
void for_each_use(const Command& command, Place place, Use use) {
  const auto write = [&](const Region& to, const Extent& extent) {
    if (to.buffer) {
      use(*to.buffer, Range{to.start, to.span(extent)},
          to.has_gaps(extent) ? Access::modify : Access::overwrite, place);
    }
  };
  if (const auto* launch = std::get_if<Launch>(&command)) {
    for (const Launch::Binding& binding : launch->bindings) {
      use(*binding.buffer, Range{0, binding.buffer->size()}, binding.access, place);
    }
  } else if (const auto* copy = std::get_if<Copy>(&command)) {
    const auto& [from, to, extent, snapshot] = *copy;
    if (from.buffer) {
      use(*from.buffer, Range{from.start, from.span(extent)}, Access::read, place);
    }
    write(to, extent);
  } else if (const auto* fill = std::get_if<Fill>(&command)) {
    write(fill->to, fill->extent);
  } else if (const auto* migrate = std::get_if<Migrate>(&command)) {
    for (const Migrate::Part& part : migrate->parts) {
      use(*part.buffer, part.range, migrate->access, migrate->to_host ? host : place);
    }
  } else if (const auto* call = std::get_if<Call>(&command)) {
    for (const Call::Use& part : call->uses) {
      use(*part.buffer, part.range, part.access, place);
    }
  }
}

/// False for the commands that the core carries out itself.
inline bool needs_device(const Command& command) {
  return std::holds_alternative<Launch>(command) || std::holds_alternative<Copy>(command) ||
         std::holds_alternative<Fill>(command) || std::holds_alternative<Sweep>(command) ||
         std::holds_alternative<Sequence>(command) || std::holds_alternative<Prefetch>(command) ||
         std::holds_alternative<Routine>(command);
}

/// Whether it only passes on an order. A replay's work is in tasks of its own.
inline bool is_only_order(const Command& command) {
  return std::holds_alternative<Marker>(command) || std::holds_alternative<Replay>(command);
}

}  // namespace weft::core
