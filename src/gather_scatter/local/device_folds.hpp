#pragma once

#include <map>

#include "comm/operation.hpp"
#include "core/device.hpp"
#include "gather_scatter/planning/plan.hpp"

namespace weft::gs {

/// A plan in a device's own memory.
class DeviceFolds {
 public:
  /// Waits for the copies.
  DeviceFolds(core::Device& device, const Plan& plan);

  [[nodiscard]] core::Device& device() const { return device_; }
  /// The device's counterpart of the slots of a round.
  [[nodiscard]] std::byte* slots() const { return slots_.get(); }

  /// Compiles it the first time.
  [[nodiscard]] std::shared_ptr<const core::Kernel> kernel_for(comm::Scalar scalar,
                                                               comm::Reduction reduction) const;

  /// `table` is one of the plan's, and is not empty.
  void run(const std::shared_ptr<const core::Kernel>& kernel, const Table& table, const Pass& pass,
           comm::Sequel sequel) const;

 private:
  struct Copy {
    core::Allocation batches;
    core::Allocation indices;
  };

  [[nodiscard]] core::Allocation upload(std::span<const std::byte> bytes) const;

  core::Device& device_;
  core::Allocation slots_;
  std::map<const Table*, Copy> tables_;
};

}  // namespace weft::gs
