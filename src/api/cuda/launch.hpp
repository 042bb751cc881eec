#pragma once

#include <cstddef>
#include <optional>

#include "api/cuda/context.hpp"
#include "core/command.hpp"

namespace weft::cuda {

struct LaunchRequest {
  const void* function = nullptr;  ///< The kernel's stub.
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  void** arguments = nullptr;  ///< The address of each.
  bool is_cooperative = false;
  std::optional<int> priority;  ///< In place of the stream's.
};

/// Refuses what a GPU would, and copies the arguments.
core::Launch make_launch(Context& context, const LaunchRequest& request);

}  // namespace weft::cuda
