#pragma once

#include "api/comm/site.hpp"
#include "comm/request.hpp"

namespace weft::comm {

/// Refuses all that is wrong with an operation. The buffers that it touches go into `uses`.
Request translate(const abi::Operation& operation, const Site& site,
                  std::vector<core::Call::Use>& uses);

}  // namespace weft::comm
