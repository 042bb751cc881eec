#pragma once

#include "image/request.hpp"
#include "runtime/compiler_client.hpp"

namespace weft::runtime {

/// The process's one instance, which every API shares.
class Runtime {
 public:
  static Runtime& instance();

  /// Blocks until the program is built or has failed. Several threads may build at once.
  [[nodiscard]] image::Reply compile(const image::Request& request) const {
    return compiler_.compile(request);
  }

 private:
  Runtime();

  CompilerClient compiler_;
};

}  // namespace weft::runtime
