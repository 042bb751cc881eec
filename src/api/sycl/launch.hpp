#pragma once

#include "api/sycl/group.hpp"

namespace weft::sycl {

/// Gives the group's launch its code and its grid. That waits until the group is submitted, since
/// constants may be set after the kernel is given.
void complete_launch(Group& group);

/// For a kernel of a graph, which `work` once launched. Empty if there are no work-items.
std::optional<core::Grid> grid_in_place_of(const Work& work, abi::Shape shape,
                                           const core::Kernel& code, const Device& device);

}  // namespace weft::sycl
