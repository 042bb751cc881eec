#include "devices/nvidia/gpu_kernel.hpp"

#include <algorithm>
#include <cstring>

#include "base/demangle.hpp"
#include "base/error.hpp"
#include "base/round_up.hpp"
#include "base/units.hpp"
#include "devices/nvidia/tuning.hpp"

namespace weft::nvidia {
namespace {

constexpr std::uint32_t deepest_group = 64;
constexpr core::Extent largest_grid{0x7fffffff, 65535, 65535};

std::uint32_t attribute_of(const Gpu& gpu, FunctionHandle function, FunctionAttribute attribute) {
  int value = 0;
  gpu.driver().cuFuncGetAttribute(&value, attribute, function);
  return value;
}

core::Kernel::Traits traits_of(const Gpu& gpu, const image::GpuKernel& code,
                               FunctionHandle function) {
  using enum FunctionAttribute;
  const std::uint64_t shared = attribute_of(gpu, function, shared_bytes);
  return {.local_bytes = shared - std::min(shared, code.library_local_bytes),
          .private_bytes = attribute_of(gpu, function, private_bytes),
          .group_multiple = warp_items,
          .registers = attribute_of(gpu, function, registers),
          .group_items = attribute_of(gpu, function, block_threads)};
}

/// The greatest divisor of `items` up to `limit` that is a multiple of `step`, or 0.
std::uint32_t best_side(std::uint64_t items, std::uint32_t limit, std::uint32_t step = 1) {
  std::uint32_t side = std::min<std::uint64_t>(items, limit) / step * step;
  while (side != 0 && items % side != 0) {
    side -= step;
  }
  return side;
}

/// Writes their offsets to `block`, if there is one, and returns all the dynamic shared memory.
std::uint64_t place_local_arguments(const core::Launch& launch, std::byte* block) {
  std::uint64_t end = launch.dynamic_local_bytes;
  launch.for_each_local_argument([&](std::uint32_t place, std::uint64_t bytes) {
    const std::uint64_t offset = round_up(end, image::gpu_local_alignment);
    if (block != nullptr) {
      std::memcpy(block + place, &offset, sizeof offset);
    }
    end = offset + bytes;
  });
  return end;
}

/// Calls `launch(count)` for each piece of a grid, with `piece` saying where that starts.
template <class Launch>
void for_each_piece(const core::Grid& grid, image::GpuLaunch& piece, Launch launch) {
  auto& first = piece.first_group;
  for (first[2] = 0; first[2] < grid.group_count[2]; first[2] += largest_grid[2]) {
    for (first[1] = 0; first[1] < grid.group_count[1]; first[1] += largest_grid[1]) {
      for (first[0] = 0; first[0] < grid.group_count[0]; first[0] += largest_grid[0]) {
        image::GroupShape count{};
        for (std::size_t axis = 0; axis < 3; ++axis) {
          count[axis] = std::min(grid.group_count[axis] - first[axis], largest_grid[axis]);
          piece.first_item[axis] = grid.offset[axis] + (first[axis] * grid.group_shape[axis]);
        }
        launch(count);
      }
    }
  }
}

}  // namespace

GpuKernel::GpuKernel(Gpu& gpu, image::Kernel signature, const image::GpuKernel& code,
                     FunctionHandle function, std::shared_ptr<const void> module)
    : Kernel(std::move(signature), traits_of(gpu, code, function)),
      gpu_(gpu),
      function_(function),
      module_(std::move(module)),
      most_dynamic_bytes_(gpu.attribute(DeviceAttribute::multiprocessor_shared_bytes) -
                          gpu.attribute(DeviceAttribute::reserved_shared_bytes) -
                          attribute_of(gpu, function, FunctionAttribute::shared_bytes)),
      allowed_dynamic_bytes_(
          attribute_of(gpu, function, FunctionAttribute::most_dynamic_shared_bytes)) {}

image::GroupShape GpuKernel::choose_group_shape(const core::Extent& items) const {
  const std::uint32_t limit = std::min(tuning::default_group_items, traits().group_items);
  const std::uint32_t whole_warps = best_side(items[0], limit, warp_items);
  const std::uint32_t x = whole_warps != 0 ? whole_warps : best_side(items[0], limit);
  const std::uint32_t y = best_side(items[1], limit / x);
  return {x, y, best_side(items[2], std::min(limit / x / y, deepest_group))};
}

std::optional<std::uint32_t> GpuKernel::resident_groups(std::uint32_t group_items,
                                                        std::uint64_t dynamic_local_bytes) const {
  if (group_items > traits().group_items || dynamic_local_bytes > most_dynamic_bytes_) {
    return 0;
  }
  allow_dynamic_bytes(dynamic_local_bytes);
  const Current current(gpu_);
  int groups = 0;
  gpu_.check(gpu_.driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(
                 &groups, function_, static_cast<int>(group_items), dynamic_local_bytes),
             "find a kernel's occupancy");
  return groups;
}

void GpuKernel::admit(const core::Launch& launch) const {
  if (launch.grid.group_items() > traits().group_items) {
    fail(Cause::out_of_resources,
         "cannot launch '{}' on {}: a group has {} work-items, and at {} registers each there is "
         "room for {}. Use smaller groups, or state their size with __launch_bounds__ or "
         "reqd_work_group_size so that the kernel is built to fit",
         demangle(signature().name), gpu_.name(), launch.grid.group_items(), traits().registers,
         traits().group_items);
  }
  const std::uint64_t bytes = place_local_arguments(launch, nullptr);
  if (bytes > most_dynamic_bytes_) {
    fail(Cause::out_of_resources,
         "cannot launch '{}' on {}: it asks for {} of shared memory, and its own {} leave room for "
         "{}. Ask for less",
         demangle(signature().name), gpu_.name(), to_string(Size{bytes}),
         to_string(Size{traits().local_bytes}), to_string(Size{most_dynamic_bytes_}));
  }
  allow_dynamic_bytes(bytes);
}

void GpuKernel::allow_dynamic_bytes(std::uint64_t bytes) const {
  if (bytes > allowed_dynamic_bytes_.load(std::memory_order_acquire)) {
    const Current current(gpu_);
    gpu_.check(
        gpu_.driver().cuFuncSetAttribute(function_, FunctionAttribute::most_dynamic_shared_bytes,
                                         static_cast<int>(most_dynamic_bytes_)),
        "give a kernel more shared memory");
    allowed_dynamic_bytes_ = most_dynamic_bytes_;
  }
}

void GpuKernel::launch(const core::Launch& launch, core::Device& device, StreamHandle stream,
                       const std::byte* grid_barrier) const {
  std::vector<std::byte> block(launch.arguments.size());
  launch.write_arguments(block.data(), device);
  const auto shared_bytes = static_cast<unsigned>(place_local_arguments(launch, block.data()));
  image::GpuLaunch piece;
  std::vector<void*> arguments;
  arguments.reserve(signature().arguments.size() + 1);
  for (const image::Argument& argument : signature().arguments) {
    arguments.push_back(block.data() + argument.offset);
  }
  arguments.push_back(&piece);

  const Driver& driver = gpu_.driver();
  const auto launch_grid = [&](const core::Grid& grid) {
    piece = {.global_offset = grid.offset,
             .group_count = grid.group_count,
             .grid_barrier = reinterpret_cast<std::uintptr_t>(grid_barrier),
             .dimensions = grid.dimensions,
             .piece = grid.piece ? *grid.piece : image::GridPiece{}};
    const auto [x, y, z] = grid.group_shape;
    for_each_piece(grid, piece, [&](const image::GroupShape& count) {
      const Result result =
          launch.is_cooperative
              ? driver.cuLaunchCooperativeKernel(function_, count[0], count[1], count[2], x, y, z,
                                                 shared_bytes, stream, arguments.data())
              : driver.cuLaunchKernel(function_, count[0], count[1], count[2], x, y, z,
                                      shared_bytes, stream, arguments.data(), nullptr);
      if (result != Result::success) {
        gpu_.check(result, fmt::format("launch '{}'", demangle(signature().name)));
      }
    });
  };
  launch_grid(launch.grid);
  std::ranges::for_each(launch.edges, launch_grid);
}

}  // namespace weft::nvidia
