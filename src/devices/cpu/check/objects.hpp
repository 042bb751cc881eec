#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/command.hpp"
#include "devices/cpu/check/access.hpp"
#include "devices/cpu/check/object.hpp"

namespace weft::cpu::check {

/// One thread's memory for a launch.
struct Scratch {
  std::span<const std::byte> arguments;  ///< As the kernel gets them.
  std::span<const std::byte> local;
  std::span<const std::byte> frame;
  const std::uint64_t* grid_workspace = nullptr;
  std::function<std::span<const std::byte>()> stack;  ///< What the kernel has in use just now.
};

/// The objects that one thread's work-items have come across. They last until `forget_found`.
class Objects {
 public:
  Objects(const core::Launch& launch, const image::CheckedKernel& kernel, const Scratch& scratch);

  /// What an access at `address` has to stay within, if its root settles that.
  Object* anchor_of(const Access& access, std::uintptr_t address);
  /// The one that holds `address`, or else one that it is near. Null if there is neither.
  Object* near(std::uintptr_t address);
  /// For private memory and the program's own. Null for any other.
  Object* unchecked_around(std::uintptr_t address);

  /// For when the kernel frees memory.
  void forget_found() { found_.clear(); }

  std::span<Object> locals() { return locals_; }

 private:
  void add_locals();
  void add_buffers();
  Object* remember(const Object& object);
  [[nodiscard]] Object of_entry(std::shared_ptr<weft::check::Entry> entry) const;
  [[nodiscard]] std::uintptr_t word_at(std::uint64_t offset) const;
  [[nodiscard]] bool may_be_written(const weft::check::Entry& entry) const;

  const core::Launch& launch_;
  const image::CheckedKernel& kernel_;
  Scratch scratch_;
  std::vector<Object> locals_;
  std::vector<Object> buffers_;
  std::map<std::uintptr_t, Object> variables_;
  std::map<std::uintptr_t, Object> found_;  ///< By their starts.
};

}  // namespace weft::cpu::check
