#pragma once

#include "core/native_access.hpp"
#include "devices/nvidia/stream.hpp"

namespace weft::nvidia {

class DriverAccess final : public core::NativeAccess {
 public:
  DriverAccess(Gpu& gpu, core::Device& device) : gpu_(gpu), device_(device) {}

  void with_current(const std::function<void()>& use) override {
    const Current current(gpu_);
    use();
  }

  core::Routine record(const std::function<void(void* stream)>& put) override {
    const Current current(gpu_);
    Stream recorder(gpu_, device_);
    const std::shared_ptr<DriverExecutable> graph =
        recorder.record([&] { put(recorder.handle()); });
    return {[&gpu = gpu_, graph](void* stream) {
      gpu.check(gpu.driver().cuGraphLaunch(graph.get(), static_cast<StreamHandle>(stream)),
                "launch a library's call");
    }};
  }

 private:
  Gpu& gpu_;
  core::Device& device_;
};

}  // namespace weft::nvidia
