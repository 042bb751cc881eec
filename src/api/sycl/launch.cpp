// Launches: from a closure to arguments, and from a range to a grid of groups.

#include "api/sycl/launch.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "api/sycl/stream.hpp"
#include "base/round_up.hpp"
#include "core/address_table.hpp"

namespace weft::sycl {
namespace {

using Form = abi::Shape::Form;

/// Axes count from the one that varies fastest, which is SYCL's last dimension.
core::Extent axes_of(const std::size_t (&sides)[3], int dimensions, std::uint64_t otherwise) {
  core::Extent axes{otherwise, otherwise, otherwise};
  std::reverse_copy(sides, sides + dimensions, axes.begin());
  return axes;
}

template <class Axes>
std::string text_of(const Axes& axes, std::uint32_t dimensions) {
  return fmt::format("{}", fmt::join(axes.rend() - dimensions, axes.rend(), " x "));
}

/// What one accessor would discard, another may read, even through another view of the buffer.
core::Access access_within(const Group& group, const BufferAccessor& accessor) {
  if (accessor.access != core::Access::overwrite) return accessor.access;
  const bool is_needed = std::ranges::any_of(group.work.accessors, [&](const auto& other) {
    return other->access != core::Access::overwrite && other->storage == accessor.storage &&
           other->use().overlaps(accessor.use());
  });
  return is_needed ? core::Access::modify : core::Access::overwrite;
}

void bind_accessors(const Group& group, const std::vector<Capture>& captures,
                    core::Launch& launch) {
  const Form form = group.shape.form;
  for (const auto& [offset, accessor] : captures) {
    if (const auto* const local = dynamic_cast<LocalAccessor*>(accessor.get())) {
      require(form == Form::nd_range || form == Form::hierarchical, errc::kernel_argument,
              "a kernel with a local accessor must be launched with an nd_range");
      std::memcpy(&launch.arguments[offset], &local->offset, sizeof local->offset);
      continue;
    }
    const auto& global = static_cast<BufferAccessor&>(*accessor);
    require(global.kind == abi::Access::Kind::device, errc::kernel_argument,
            "the kernel has an accessor that is for host code");
    require(group.has(global), errc::kernel_argument,
            "the kernel has an accessor that is not its command group's. Pass a placeholder to "
            "handler::require");
    launch.bindings.push_back(
        {global.memory, offset, access_within(group, global), global.texture});
  }
}

/// What decides a launch's grid, beside its code.
struct Request {
  const KernelId& kernel;
  const abi::Shape& shape;
  const Device& device;
};

image::GroupShape checked_shape(const Request& request, const core::Kernel& code,
                                const core::Extent& sides) {
  const KernelId& kernel = request.kernel;
  const Device& device = request.device;
  const auto dimensions = static_cast<std::uint32_t>(request.shape.dimensions);
  const image::GroupShape shape{static_cast<std::uint32_t>(sides[0]),
                                static_cast<std::uint32_t>(sides[1]),
                                static_cast<std::uint32_t>(sides[2])};
  const std::uint32_t most_items = device.most_group_items(code);
  if (!device.can_hold(sides) || sides[0] * sides[1] * sides[2] > most_items) {
    refuse(errc::nd_range, "kernel '{}' has work-groups of {}, and on {} they hold from 1 to {}",
           kernel.title(), text_of(sides, dimensions), device.core.name(), most_items);
  }
  const auto& required = kernel.signature.required_group_shape;
  if (required && (*required != shape || kernel.source().required_dimensions != dimensions)) {
    refuse(errc::nd_range, "kernel '{}' requires work-groups of {}, not {}", kernel.title(),
           text_of(*required, kernel.source().required_dimensions), text_of(sides, dimensions));
  }
  return shape;
}

/// A GPU loses most of its lanes to a width that has no good divisor, so that is rounded up.
image::GroupShape shape_for_range(const Request& request, const core::Kernel& code,
                                  core::Extent& items) {
  constexpr std::uint64_t ample_row = 256;
  if (const auto& required = code.signature().required_group_shape) {
    items[0] = round_up(items[0], (*required)[0]);
    return *required;
  }
  if (request.device.core.kind() == core::DeviceKind::gpu) {
    const std::uint64_t warp = ::sycl::detail::sub_group_lanes;
    items[0] = round_up(items[0], items[0] > 8 * ample_row ? ample_row
                                  : items[0] > warp        ? warp
                                                           : 1);
  }
  return code.choose_group_shape(items);
}

/// Empty if there are no work-items.
std::optional<core::Grid> grid_for(const Request& request, const core::Kernel& code) {
  const abi::Shape& shape = request.shape;
  if (shape.form == Form::single) return core::Grid{};
  core::Extent items = axes_of(shape.global, shape.dimensions, 1);
  const core::Extent sides = axes_of(shape.local, shape.dimensions, 1);
  if (std::ranges::count(items, 0U) != 0) return std::nullopt;
  std::uint64_t total = 1;
  for (const std::uint64_t side : items) {
    require(!__builtin_mul_overflow(total, side, &total) && total <= PTRDIFF_MAX, errc::nd_range,
            "the launch has 2^63 work-items or more");
  }

  core::Grid grid{.dimensions = static_cast<std::uint32_t>(shape.dimensions),
                  .offset = axes_of(shape.offset, shape.dimensions, 0)};
  if (shape.form == Form::range) {
    grid.group_shape = shape_for_range(request, code, items);
  } else if (shape.form != Form::hierarchical) {
    grid.group_shape = checked_shape(request, code, sides);
  } else if (std::ranges::count(sides, 0U) == 0) {
    checked_shape(request, code, sides);
  } else {
    checked_shape(request, code, {1, 1, 1});
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t side = grid.group_shape[axis];
    grid.group_count[axis] = side == 1 ? items[axis] : items[axis] / side;
    require(grid.group_count[axis] * side == items[axis], errc::nd_range,
            "in dimension {}, the global range {} is not a multiple of the local range {}",
            shape.dimensions - 1 - axis, items[axis], side);
  }
  return grid;
}

}  // namespace

std::optional<core::Grid> grid_in_place_of(const Work& work, abi::Shape shape,
                                           const core::Kernel& code, const Device& device) {
  const core::Extent items = axes_of(shape.global, shape.dimensions, 1);
  if (std::ranges::count(items, 0U) != 0) return std::nullopt;
  if (work.shape.form == Form::range) {
    std::ranges::fill(shape.offset, 0);
  } else if (shape.form == Form::range) {  // This kernel would not leave out any extra work-items.
    const auto& required = code.signature().required_group_shape;
    const image::GroupShape sides = required ? *required : code.choose_group_shape(items);
    std::reverse_copy(sides.begin(), sides.begin() + shape.dimensions, shape.local);
    shape.form = Form::nd_range;
  }
  return grid_for({*work.kernel, shape, device}, code);
}

void complete_launch(Group& group) {
  KernelId& kernel = *group.work.kernel;
  Device& device = group.target->device;
  if (group.bundle && !(group.bundle->has(kernel) && group.bundle->is_for(device))) {
    refuse(errc::kernel_not_supported,
           "the command group's bundle does not have kernel '{}' for {}", kernel.title(),
           device.core.name());
  }
  std::vector<core::Command>& steps = group.work.steps;
  auto& launch = std::get<core::Launch>(steps.front());
  launch.kernel = kernel.code_for(device, group.constants());
  const std::optional<core::Grid> grid = grid_for({kernel, group.shape, device}, *launch.kernel);
  group.work.shape = group.shape;
  group.work.has_fixed_range = !group.scratch.empty() || (!grid && !group.streams.empty());
  launch.dynamic_local_bytes = group.local_bytes;
  launch.local_parts = group.local_parts;
  if (!grid) {
    group.work.idle_launch = std::make_shared<core::Launch>(std::move(launch));
    return steps.clear();
  }
  launch.grid = *grid;
  const std::uint64_t local_bytes = group.local_bytes + launch.kernel->traits().local_bytes;
  if (local_bytes > device.core.limits().local_bytes) {
    refuse(errc::memory_allocation,
           "kernel '{}' needs {} bytes of local memory, and {} has {}. Make its local accessors "
           "smaller{}",
           kernel.title(), local_bytes, device.core.name(), device.core.limits().local_bytes,
           device.core.accelerator() != nullptr ? "" : ", or raise WEFT_CPU_LOCAL_MEMORY");
  }
  launch.largest_allocation_bytes = core::AddressTable::instance().largest_bytes();
  if (!group.scratch.empty()) {
    const core::Kernel* const code = launch.kernel.get();
    group.scratch.emplace_back(std::move(launch.kernel));
    launch.kernel = {std::make_shared<decltype(group.scratch)>(std::move(group.scratch)), code};
  }
  for (const Ref<BufferAccessor>& stream : group.streams) {
    steps.insert(steps.begin(), clear_stream(*stream));
    steps.push_back(print_stream(*stream));
  }
}

extern "C" {

abi::Result weft_sycl_launch(abi::Object* group, const abi::Launch* launch) noexcept {
  return boundary([&] {
    auto& described = unwrap<Group>(group);
    described.begin(Work::Kind::kernel);
    KernelId& kernel = find_kernel(launch->kernel);
    if (kernel.signature.argument_bytes != launch->bytes) {
      refuse(errc::kernel_argument,
             "kernel '{}' has {} bytes on the host and {} on the device. It must capture the same "
             "whether or not __SYCL_DEVICE_ONLY__ is defined",
             kernel.title(), launch->bytes, kernel.signature.argument_bytes);
    }
    described.shape = launch->shape;
    described.work.extent_at = launch->extent_at;
    core::Launch command;
    bind_accessors(described, capture(*launch, command.arguments), command);
    described.work.steps.emplace_back(std::move(command));
    described.work.kernel = &kernel;
  });
}

}  // extern "C"
}  // namespace weft::sycl
