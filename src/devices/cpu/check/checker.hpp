#pragma once

#include <optional>
#include <vector>

#include "base/config.hpp"
#include "core/check/order/footprint.hpp"
#include "core/task.hpp"
#include "devices/cpu/check/attendance.hpp"
#include "devices/cpu/check/local_marks.hpp"
#include "devices/cpu/check/objects.hpp"
#include "devices/cpu/check/races.hpp"

/// The device's half of `weft check`. See image/check_abi.hpp.
namespace weft::cpu::check {

/// Answers the questions of a kernel with checks, for one thread's part in a launch.
class Checker {
 public:
  Checker(const core::Task& task, const core::Launch& launch, const image::CheckedKernel& kernel,
          const Scratch& scratch);

  image::CheckState& state() { return state_; }

  void start_group(const core::Extent& group);
  /// Returns the lanes that may go ahead.
  LaneSet judge(const Access& access);
  /// For one that no work-item can miss, and that has no notes.
  void pass_barrier() { attendance_.pass_barrier(); }
  void note(const Party& party, const Series& words);

  /// For when the kernel frees memory.
  void forget_allocations();
  /// `is_complete` unless the kernel has failed, and so cut its group short.
  void finish(bool is_complete);

 private:
  /// What a slot was last used for.
  struct Recent {
    Object* object = nullptr;
    std::uintptr_t root = 0;
  };

  Object* find(const Access& access, std::uintptr_t address);
  /// For a lane whose address `object`, which may be null, does not hold as it should.
  bool may_stray(const Access& access, unsigned lane, const Object* object);
  void watch(const Access& access, LaneSet lanes, Object& object);
  void track_values(const Access& access, LaneSet lanes, Object& object);
  [[nodiscard]] bool has_values(const Object& object, std::uintptr_t address,
                                std::uint64_t bytes) const;
  void open_slot(unsigned slot, const Object& object);
  void report_stray(const Party& party, const Series& offsets);
  void check_release(const Party& party, const Series& pointers);

  const core::Task& task_;
  const core::Launch& launch_;
  const image::CheckedKernel& kernel_;
  const Checks wanted_ = config().check;
  core::Allocation memory_;  ///< For the next two.
  image::CheckState& state_;
  std::span<image::CheckSlot> slots_;
  std::vector<Recent> recent_;
  std::vector<unsigned> local_slots_;  ///< Those that are open only for this group.
  Objects objects_;
  LocalMarks local_marks_;
  Reporter reporter_;
  std::optional<Races> races_;
  Attendance attendance_;
  std::optional<weft::check::Footprint> footprint_;
  bool needs_whole_footprint_ = false;
  std::uint64_t group_number_ = 0;
  std::uintptr_t host_page_ = 0;  ///< The last that was found to be mapped.
};

}  // namespace weft::cpu::check
