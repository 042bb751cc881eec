// Launches: from an NDRange to a grid of groups.

#include <limits>

#include "api/opencl/commands.hpp"
#include "api/opencl/kernel.hpp"
#include "api/opencl/submission.hpp"

namespace weft::opencl {
namespace {

/// Work-items along each axis. With no global size there are none.
core::Extent items_of(const NdRange& range) {
  require(range.dimensions >= 1 && range.dimensions <= 3, CL_INVALID_WORK_DIMENSION,
          "work_dim is {}, not 1, 2 or 3", range.dimensions);
  core::Extent items{1, 1, 1};
  std::uint64_t total = 1;
  for (cl_uint axis = 0; axis < range.dimensions; ++axis) {
    items[axis] = range.global_size != nullptr ? range.global_size[axis] : 0;
    require(!__builtin_mul_overflow(total, items[axis], &total), CL_INVALID_GLOBAL_WORK_SIZE,
            "the launch has 2^64 work-items or more");
    require(range.offset == nullptr ||
                range.offset[axis] <= std::numeric_limits<std::size_t>::max() - items[axis],
            CL_INVALID_GLOBAL_OFFSET, "the global ids of dimension {} overflow", axis);
  }
  return items;
}

image::GroupShape checked_shape(const core::Extent& sides, const core::Device& device) {
  const std::uint64_t limit = device.limits().group_items;
  const auto& [x, y, z] = sides;
  const auto& [width, height, depth] = device.limits().group_sides;
  require(x <= width && y <= height && z <= depth, CL_INVALID_WORK_ITEM_SIZE,
          "a side of the work-group {} x {} x {} is longer than in {} x {} x {}", x, y, z, width,
          height, depth);
  require(x * y * z != 0 && x * y * z <= limit, CL_INVALID_WORK_GROUP_SIZE,
          "the work-group {} x {} x {} must have from 1 to {} work-items", x, y, z, limit);
  return {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y),
          static_cast<std::uint32_t>(z)};
}

/// The shape that the call or else the kernel asks for, if either does.
std::optional<image::GroupShape> stated_shape(const NdRange& range, const image::Kernel& kernel,
                                              const core::Device& device) {
  const std::optional<image::GroupShape>& required = kernel.required_group_shape;
  const core::Extent required_sides =
      required ? core::Extent{(*required)[0], (*required)[1], (*required)[2]} : core::Extent{};
  if (range.local_size == nullptr) {
    return required ? std::optional(checked_shape(required_sides, device)) : std::nullopt;
  }
  core::Extent sides{1, 1, 1};
  for (cl_uint axis = 0; axis < range.dimensions; ++axis) {
    sides[axis] = range.local_size[axis];
  }
  require(!required || sides == required_sides, CL_INVALID_WORK_GROUP_SIZE,
          "'{}' requires work-groups of {} x {} x {}, not {} x {} x {}", kernel.name,
          required_sides[0], required_sides[1], required_sides[2], sides[0], sides[1], sides[2]);
  return checked_shape(sides, device);
}

/// The pieces of a grid of `items`, whose whole groups are those of `whole`.
std::vector<core::Grid> cut_into_pieces(const core::Grid& whole, const core::Extent& items) {
  std::vector<core::Grid> pieces;
  for (unsigned partial_axes = 0; partial_axes < 8; ++partial_axes) {
    core::Grid grid = whole;
    image::GridPiece piece;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const std::uint32_t side = whole.group_shape[axis];
      const std::uint32_t rest = items[axis] % side;
      if (((partial_axes >> axis) & 1) != 0) {
        piece.groups_before[axis] = whole.group_count[axis];
        piece.shortfall[axis] = side - rest;
        grid.offset[axis] += items[axis] - rest;
        grid.group_count[axis] = rest != 0 ? 1 : 0;
        grid.group_shape[axis] = rest;
      }
      piece.other_groups[axis] =
          whole.group_count[axis] + (rest != 0 ? 1 : 0) - grid.group_count[axis];
      piece.other_items[axis] = items[axis] - (grid.group_count[axis] * grid.group_shape[axis]);
    }
    if (grid.groups() != 0) {
      grid.piece = std::make_shared<image::GridPiece>(piece);
      pieces.push_back(std::move(grid));
    }
  }
  return pieces;
}

}  // namespace

core::Command launch_kernel(const Queue& queue, cl_kernel handle, const NdRange& range) {
  auto& kernel = unwrap<Kernel>(handle);
  require_same_context(kernel, queue.context());
  cl_device_id device = queue.device;
  const core::Kernel* const code = kernel.code_for(device);
  require(code != nullptr, CL_INVALID_PROGRAM_EXECUTABLE,
          "the kernel was not built for the queue's device");

  const core::Extent items = items_of(range);
  if (items[0] == 0 || items[1] == 0 || items[2] == 0) {
    [[maybe_unused]] const core::Launch checked = kernel.launch_on(device, {});
    return core::Marker{};
  }
  const std::optional<image::GroupShape> stated =
      stated_shape(range, code->signature(), *device->core);
  core::Grid grid{.dimensions = range.dimensions,
                  .group_shape = stated ? *stated : kernel.group_shape_for(*code, items)};
  bool has_partial_groups = false;
  for (cl_uint axis = 0; axis < 3; ++axis) {
    const std::uint32_t side = grid.group_shape[axis];
    grid.group_count[axis] = side == 1 ? items[axis] : items[axis] / side;
    has_partial_groups |= grid.group_count[axis] * side != items[axis];
    require(!has_partial_groups || code->signature().allows_partial_groups,
            CL_INVALID_WORK_GROUP_SIZE,
            "in dimension {}, the global size {} is not a multiple of the local size {}, and the "
            "program was not built for OpenCL C 3.0's non-uniform groups",
            axis, items[axis], side);
    if (range.offset != nullptr && axis < range.dimensions) {
      grid.offset[axis] = range.offset[axis];
    }
  }
  if (!has_partial_groups) {
    return kernel.launch_on(device, grid);
  }
  const std::vector<core::Grid> pieces = cut_into_pieces(grid, items);
  core::Launch launch = kernel.launch_on(device, pieces.front());
  launch.edges.assign(pieces.begin() + 1, pieces.end());
  return launch;
}

}  // namespace weft::opencl

using namespace weft::opencl;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global_size,
                              const size_t* local_size, cl_uint wait_count,
                              const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(
        CL_COMMAND_NDRANGE_KERNEL,
        launch_kernel(submission.queue(), kernel, {dimensions, offset, global_size, local_size}));
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                     const cl_event* wait_list, cl_event* event) {
  return boundary(__func__, queue, [&] {
    const size_t one = 1;
    Submission submission(queue, wait_count, wait_list, event);
    submission.enqueue(CL_COMMAND_TASK,
                       launch_kernel(submission.queue(), kernel, {1, nullptr, &one, &one}));
  });
}
