#pragma once

#include "api/comm/site.hpp"
#include "comm/request.hpp"

namespace weft::comm {

/// Refuses all that is wrong with an operation. The buffers that it touches go into `uses`.
Request translate(const abi::Operation& operation, const Site& site,
                  std::vector<core::Call::Use>& uses);

/// For host code: does a put or a wait that needs nothing but shared memory, with no allocation.
/// Returns false, having done nothing, if it needs more or is not in order.
bool try_at_once(const abi::Operation& operation);

}  // namespace weft::comm
