#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/check/finding.hpp"

namespace weft::core {
class Task;
}

namespace weft::check {

/// The bytes that one thread has read and written for a command. Not thread-safe.
class Footprint {
 public:
  /// Who touched some bytes, in numbers that only `Teller` understands.
  struct Witness {
    std::uint32_t site = 0;
    std::uint32_t item = 0;
    std::uint64_t group = 0;
  };
  /// It may be called long after the command has ended.
  using Teller = std::function<Deed(const Witness&)>;

  explicit Footprint(Teller teller);

  void add(const std::byte* start, std::size_t bytes, bool is_write, const Witness& witness);
};

/// Adds to what `task` has touched. To be called before it ends.
void hand_in(const core::Task& task, Footprint&& footprint);

}  // namespace weft::check
