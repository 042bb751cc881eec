#pragma once

#include <string>

#include "image/request.hpp"

namespace weft::weftcc::sycl {

/// Assembly that defines the local symbol `__weft_sycl_unit`, a sycl::detail::abi::Unit with the
/// images of `reply`. It takes their bytes from `file`, which this writes.
///
/// Each SYCL_EXTERNAL function that they offer or lack gets a symbol too. Nothing reads it, but
/// without it a linker would leave out a library that only kernels call.
std::string assembly_of_unit(const image::Reply& reply, const std::string& file);

}  // namespace weft::weftcc::sycl
