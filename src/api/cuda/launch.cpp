#include "api/cuda/launch.hpp"

#include <cstring>

#include "api/cuda/architecture.hpp"
#include "api/cuda/memory.hpp"
#include "api/cuda/registry.hpp"
#include "base/log.hpp"

namespace weft::cuda {
namespace {

template <class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void refuse_launch(const Function& function,
                                                          cudaError_t code,
                                                          fmt::format_string<Args...> format,
                                                          Args&&... args) {
  refuse(code, "cannot launch '{}': {}", function.name(),
         fmt::format(format, std::forward<Args>(args)...));
}

void check_shape(const Function& function, const char* name, dim3 shape,
                 const std::array<unsigned, 3>& limit) {
  if (shape.x - 1 >= limit[0] || shape.y - 1 >= limit[1] || shape.z - 1 >= limit[2]) {
    refuse_launch(function, cudaErrorInvalidConfiguration,
                  "the {} is {} x {} x {}, and must be from 1 x 1 x 1 to {} x {} x {}", name,
                  shape.x, shape.y, shape.z, limit[0], limit[1], limit[2]);
  }
}

void check_resources(const Function& function, const LaunchRequest& request, unsigned threads) {
  if (threads > most_block_threads) {
    refuse_launch(function, cudaErrorInvalidConfiguration,
                  "a block has {} threads, and the limit is {}", threads, most_block_threads);
  }
  const dim3 block = request.block;
  if (const auto& shape = function.kernel->signature().required_group_shape;
      shape && *shape != image::GroupShape{block.x, block.y, block.z}) {
    refuse_launch(function, cudaErrorInvalidValue,
                  "the block is {} x {} x {}, and its .reqntid demands {} x {} x {}", block.x,
                  block.y, block.z, (*shape)[0], (*shape)[1], (*shape)[2]);
  }
  if (threads > function.stated_threads()) {
    refuse_launch(function, cudaErrorInvalidValue,
                  "a block has {} threads, and its __launch_bounds__ allow {}", threads,
                  function.stated_threads());
  }
  if (const std::size_t limit = function.most_dynamic_shared_bytes; request.shared_bytes > limit) {
    refuse_launch(function, cudaErrorInvalidValue,
                  "it asks for {} bytes of dynamic shared memory beside {} of static, and may have "
                  "{}. cudaFuncAttributeMaxDynamicSharedMemorySize allows up to {} in all",
                  request.shared_bytes, function.static_shared_bytes(), limit,
                  most_shared_bytes(*function.context));
  }
}

void check_residency(const Context& context, const Function& function, const core::Launch& launch) {
  const std::uint64_t limit =
      std::uint64_t{context.device().limits().compute_units} *
      function.resident_blocks(launch.grid.group_items(), launch.dynamic_local_bytes);
  if (launch.grid.groups() > limit) {
    refuse_launch(function, cudaErrorCooperativeLaunchTooLarge,
                  "the grid has {} blocks, and {} can be resident at once", launch.grid.groups(),
                  limit);
  }
}

core::Launch::Arguments pack_arguments(const Function& function, void** values) {
  const image::Kernel& signature = function.kernel->signature();
  core::Launch::Arguments packed(signature.argument_bytes);
  for (std::size_t index = 0; index < signature.arguments.size(); ++index) {
    if (values == nullptr || values[index] == nullptr) {
      refuse_launch(function, cudaErrorInvalidValue, "argument {} is missing", index + 1);
    }
    const image::Argument& argument = signature.arguments[index];
    std::memcpy(packed.data() + argument.offset, values[index], argument.size);
  }
  return packed;
}

/// CPU devices cannot be kept out of each other's memory. Nor can the launch be refused, as the
/// kernel may never use the pointer.
void warn_of_peer_memory(const Context& context, Function& function, const core::Launch& launch) {
  const std::vector<image::Argument>& arguments = launch.kernel->signature().arguments;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const void* address = nullptr;
    if (arguments[index].size == sizeof address) {
      std::memcpy(&address, &launch.arguments[arguments[index].offset], sizeof address);
    }
    const std::shared_ptr<core::Block> block =
        core::HostHeap::reserves(address) ? find_block(address) : nullptr;
    if (!block || block->kind != core::Block::Kind::device || block->device == &context.device()) {
      continue;
    }
    const int peer = context_of(*block->device).ordinal();
    if (!context.can_access(peer) && !function.has_been_warned_of_peer.exchange(true)) {
      tell_user(fmt::format(
          "argument {} of '{}' points to the memory of device {}, but the kernel runs on device "
          "{}. A GPU would fault unless cudaDeviceEnablePeerAccess is called first",
          index + 1, function.name(), peer, context.ordinal()));
    }
  }
}

}  // namespace

Arguments unpack_extra(void** extra, const image::Kernel& signature) {
  constexpr std::uintptr_t buffer_key = 1;
  constexpr std::uintptr_t size_key = 2;
  const std::byte* buffer = nullptr;
  std::size_t size = 0;
  for (; *extra != nullptr; extra += 2) {
    const auto key = reinterpret_cast<std::uintptr_t>(extra[0]);
    require(key == buffer_key || key == size_key, cudaErrorInvalidValue, "{} is not a key of extra",
            key);
    if (key == buffer_key) {
      buffer = static_cast<const std::byte*>(extra[1]);
    } else {
      size = out(static_cast<const std::size_t*>(extra[1]), "the size in extra");
    }
  }
  for (const image::Argument& argument : signature.arguments) {
    require(buffer != nullptr && argument.offset + argument.size <= size, cudaErrorInvalidValue,
            "the buffer in extra is too small for the kernel's arguments");
  }
  return {{buffer, buffer + std::min<std::size_t>(size, signature.argument_bytes)}, signature};
}

core::Launch make_launch(Context& context, const LaunchRequest& request) {
  Function& function = find_function(context, request.function);
  const dim3 grid = request.grid;
  const dim3 block = request.block;
  check_shape(function, "grid", grid, largest_grid);
  check_shape(function, "block", block, largest_block);
  check_resources(function, request, block.x * block.y * block.z);

  const std::uint32_t dimensions = grid.z * block.z > 1 ? 3 : grid.y * block.y > 1 ? 2 : 1;
  core::Launch launch{.kernel = function.kernel,
                      .grid = {.dimensions = dimensions,
                               .group_count = {grid.x, grid.y, grid.z},
                               .group_shape = {block.x, block.y, block.z}},
                      .arguments = pack_arguments(function, request.arguments),
                      .dynamic_local_bytes = request.shared_bytes,
                      .largest_allocation_bytes = core::AddressTable::instance().largest_bytes(),
                      .is_cooperative = request.is_cooperative};
  if (request.is_cooperative) {
    check_residency(context, function, launch);
  }
  if (contexts().size() > 1 && context.gpu() == nullptr) {
    warn_of_peer_memory(context, function, launch);
  }
  return launch;
}

}  // namespace weft::cuda
