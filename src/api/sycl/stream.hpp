#pragma once

#include "api/sycl/accessor.hpp"
#include "core/command.hpp"

namespace weft::sycl {

/// The commands that go before and after a kernel which writes to `stream`.
core::Command clear_stream(const BufferAccessor& stream);
core::Command print_stream(const BufferAccessor& stream);

}  // namespace weft::sycl
