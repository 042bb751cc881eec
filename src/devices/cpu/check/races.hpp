#pragma once

#include "devices/cpu/check/object.hpp"
#include "devices/cpu/check/reporter.hpp"
#include "devices/cpu/check/touches.hpp"

namespace weft::cpu::check {

/// Finds work-items of one group that touch the same byte with nothing to order them.
///
/// There is no race if both only read, if both are atomic or volatile, or if a write leaves the
/// value that was there.
class Races {
 public:
  Races(unsigned items, Reporter& reporter);

  /// At the start of a group, and after each of its barriers.
  void start_afresh() { touches_.clear(); }
  Clocks& clocks() { return clocks_; }

  /// For those `lanes` of the access that lie in `object`.
  void check(const Access& access, LaneSet lanes, const Object& object);

 private:
  using Mark = Touches::Mark;

  /// Cells of one page, where each 2 to the power of `order` belong to the next work-item.
  struct Stretch {
    Mark* writers;
    Mark* first_readers;
    Mark* other_readers;
    unsigned count;
    Mark mark;
    unsigned first;  ///< The number of its first cell, from where `mark` starts.
    unsigned order;

    [[nodiscard]] Mark mark_of(unsigned cell) const { return mark + ((first + cell) >> order); }
  };

  static bool has_strangers(const Stretch& cells, bool writes);
  static void record_reads(const Stretch& cells);

  void visit(const Access& access, const Object& object, Mark mark, unsigned lane, unsigned lanes);
  void visit_word(const Access& access, const Object& object, Mark mark, unsigned lane);
  void judge(const Access& access, const Object& object, const Stretch& cells, unsigned cell);
  [[nodiscard]] bool clashes(const Access& access, Mark earlier, unsigned item) const;
  [[nodiscard]] bool changes_nothing(const Access& access, unsigned lane, Mark writer) const;

  Reporter& reporter_;
  Clocks clocks_;
  Touches touches_;
  LaneSet reported_ = 0;  ///< Of the access in hand.
};

}  // namespace weft::cpu::check
