#pragma once

#include <bitset>
#include <cstdint>

namespace weft::check {

/// The commands that are sure to come before some point of a program. They count from 1 in the
/// order in which their footprints became known.
///
/// Only the latest are told apart, and all older ones count as included. So unlike a vector clock,
/// it costs the same however many queues and branches there are.
class Past {
 public:
  using Number = std::uint64_t;
  static constexpr Number window = 4096;

  /// Includes all up to `last`.
  explicit Past(Number last = 0) : last_(last) {}

  [[nodiscard]] bool includes(Number number) const {
    return number <= last_ && (last_ - number >= window || !missing_[last_ - number]);
  }
  [[nodiscard]] bool includes(Past other) const {
    other.add(*this);
    Past own = *this;
    own.advance_to(other.last_);
    return own.missing_ == other.missing_;
  }

  void add(Number number) {
    advance_to(number);
    if (last_ - number < window) {
      missing_.reset(last_ - number);
    }
  }
  void add(Past other) {
    advance_to(other.last_);
    other.advance_to(last_);
    missing_ &= other.missing_;
  }

  /// Makes the window end at `last`, unless it is further already.
  void advance_to(Number last) {
    if (last > last_) {
      missing_ = ~(~missing_ << (last - last_));
      last_ = last;
    }
  }

  /// Calls `visit(number)` for those in the window that it lacks, the latest first.
  void for_each_missing(const auto& visit) const {
    for (std::size_t age = 0, left = missing_.count(); left > 0; ++age) {
      if (missing_[age]) {
        --left;
        visit(last_ - age);
      }
    }
  }

 private:
  Number last_;
  std::bitset<window> missing_;  ///< By their distance from `last_`.
};

}  // namespace weft::check
