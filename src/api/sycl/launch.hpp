#pragma once

#include "api/sycl/group.hpp"

namespace weft::sycl {

/// Gives the group's launch its code and its grid. That waits until the group is submitted, since
/// constants may be set after the kernel is given.
void complete_launch(Group& group);

/// The commands that go before and after a kernel which writes to `stream`.
core::Command clear_stream(const BufferAccessor& stream);
core::Command print_stream(const BufferAccessor& stream);

}  // namespace weft::sycl
