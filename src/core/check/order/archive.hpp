#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <vector>

#include "core/check/order/past.hpp"
#include "core/check/order/record.hpp"

namespace weft::check {

/// The records of the latest commands. Not thread-safe.
class Archive {
 public:
  using Records = std::vector<std::shared_ptr<const Record>>;

  /// Beyond this the oldest go early. It is enough for a few gigabytes that are touched densely.
  static constexpr std::size_t most_bytes = std::size_t{64} << 20;

  [[nodiscard]] Past::Number last() const { return last_; }

  /// Those that `past` lacks and that may clash with `record`, the latest first.
  [[nodiscard]] Records rivals_of(const Record& record, Past past) const;

  // Records keep kernels alive, so those that these two let go of are moved to `dropped`, to end
  // under no lock.
  Past::Number add(std::shared_ptr<const Record> record, const Past& past, Records& dropped);
  /// For a past that all commands still to come will include.
  void forget(const Past& past, Records& dropped);

 private:
  void drop(Past::Number number, Records& dropped);

  Past::Number first_ = 1;  ///< None before it is kept.
  Past::Number last_ = 0;
  std::size_t bytes_ = 0;
  std::array<std::shared_ptr<const Record>, Past::window> ring_;
  std::unordered_map<std::uint64_t, Past::Number> latest_by_hash_;
};

}  // namespace weft::check
