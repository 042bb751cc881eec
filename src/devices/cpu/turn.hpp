#pragma once

#include <atomic>
#include <barrier>
#include <exception>
#include <functional>
#include <future>
#include <optional>
#include <string_view>

#include "base/error.hpp"
#include "core/task.hpp"
#include "devices/cpu/check/checker.hpp"
#include "devices/cpu/cpu_kernel.hpp"
#include "devices/cpu/fault_handler.hpp"
#include "devices/cpu/fibres.hpp"
#include "devices/cpu/workspace.hpp"

namespace weft::cpu {

/// What the threads of one launch share.
struct RunningLaunch {
  const core::Task& task;
  const core::Launch& launch;
  const CpuKernel& kernel;
  /// Runs groups that have not started yet on a new thread, if the launch may have another.
  std::function<std::future<void>()> start_later_groups;
  std::barrier<>* grid = nullptr;  ///< Of a cooperative launch.
  std::uint64_t grid_workspace = 0;
  std::atomic<bool> has_printed = false;
  std::atomic<bool> has_failed = false;
};

/// One thread's part in a launch, and the services that the kernel gets from it.
class Turn : public image::CpuLaunch {
 public:
  Turn(RunningLaunch& running, Workspace& workspace, image::CpuExchange& exchange,
       std::span<const std::byte> arguments, std::span<const std::byte> local,
       std::span<const std::byte> frame);

  /// Throws what went wrong in the kernel, if anything did.
  void conclude(const std::optional<Fault>& fault);

 private:
  friend struct Services;
  friend struct CheckServices;

  static const image::CpuServices service_table;

  /// Generated code only reads a launch, but the rest of the turn is the device's to change.
  static Turn& of(const image::CpuLaunch* launch) {
    return *static_cast<Turn*>(const_cast<image::CpuLaunch*>(launch));  // NOLINT(*-const-cast)
  }

  /// Only the launch's first failure counts, since it may have caused the rest.
  void record_failure(Cause cause, std::string_view what) noexcept;
  void record_failure(const Fault& fault);
  /// The part of the stack that holds the variables of the kernel that has called a service.
  [[nodiscard]] std::span<const std::byte> stack_in_use() const;
  [[nodiscard]] image::MemorySpace space_of(const std::byte* pointer) const;
  /// For a thread that waits for others, which will never come after a failure.
  void give_up_after_failure() const;
  void await_grid();
  /// For a group that has done nothing but poll since then.
  void let_others_run(core::Clock::time_point since);
  void run_on_fibres(image::CpuFibre fibre);

  RunningLaunch& running_;
  Workspace& workspace_;
  std::span<const std::byte> arguments_;
  std::span<const std::byte> local_;
  std::span<const std::byte> frame_;
  // What outlives a service lies here and not on the stack, which a fault abandons.
  std::unique_ptr<check::Checker> checker_;
  std::optional<Fibres> fibres_;
  std::optional<std::future<void>> later_groups_;
  std::exception_ptr failure_;
};

}  // namespace weft::cpu
