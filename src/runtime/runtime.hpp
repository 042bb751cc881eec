#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/device.hpp"
#include "image/request.hpp"
#include "runtime/compiler_client.hpp"

namespace weft::runtime {

/// The process's one instance, which every API shares.
class Runtime {
 public:
  static Runtime& instance();

  /// Those that WEFT_DEVICE selects, the default first.
  [[nodiscard]] std::span<const std::unique_ptr<core::Device>> devices() const { return devices_; }

  /// Blocks until the program is built or has failed. Several threads may build at once.
  [[nodiscard]] image::Reply compile(const image::Request& request) const {
    return compiler_.compile(request);
  }

 private:
  Runtime();

  CompilerClient compiler_;
  std::vector<std::unique_ptr<core::Device>> devices_;
};

}  // namespace weft::runtime
