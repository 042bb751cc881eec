#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "api/cuda/context.hpp"
#include "core/command.hpp"

namespace weft::cuda {

struct LaunchRequest {
  const void* function = nullptr;  ///< The kernel's stub or handle.
  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;
  void** arguments = nullptr;  ///< The address of each.
  bool is_cooperative = false;
  std::optional<int> priority;  ///< In place of the stream's.
};

/// A kernel's arguments, and the address of each.
struct Arguments {
  Arguments(core::Launch::Arguments packed, const image::Kernel& signature)
      : bytes(std::move(packed)) {
    for (const image::Argument& argument : signature.arguments) {
      addresses.push_back(bytes.data() + argument.offset);
    }
  }

  core::Launch::Arguments bytes;
  std::vector<void*> addresses;
};

/// `extra` is the driver API's list of keys and values, which names one buffer of all arguments.
Arguments unpack_extra(void** extra, const image::Kernel& signature);

/// Refuses what a GPU would, and copies the arguments.
core::Launch make_launch(Context& context, const LaunchRequest& request);

}  // namespace weft::cuda
