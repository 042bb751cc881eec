#pragma once

#include "core/command.hpp"
#include "core/device.hpp"
#include "devices/nvidia/gpu.hpp"

namespace weft::nvidia {

/// A stream of the driver's, which takes the core's commands. The context must be current, and only
/// one thread may put commands at a time.
class Stream {
 public:
  Stream(Gpu& gpu, core::Device& device, core::Priority priority = 0);

  [[nodiscard]] StreamHandle handle() const { return stream_.get(); }
  void put(const core::Command& command);
  /// A graph of all that `fill` puts here, none of which then runs.
  Owned<ExecutableHandle> record(const std::function<void()>& fill);

 private:
  void put_launch(const core::Launch& launch);
  void put_sequence(const core::Steps& steps);
  /// Null if the driver will not have them as a graph.
  Owned<ExecutableHandle> capture(const core::Steps& steps);

  Gpu& gpu_;
  core::Device& device_;
  Owned<StreamHandle> stream_;
  core::Allocation grid_barrier_;
};

/// Whether putting `command` may keep the calling thread until the GPU has run it.
bool may_block(Gpu& gpu, const core::Command& command, core::Place place);

}  // namespace weft::nvidia
