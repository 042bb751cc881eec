#pragma once

#include "api/comm/batch.hpp"

namespace weft::comm {

/// For a stream, a queue or a group.
abi::Event* submit_to(const abi::Where& where, const Translation& translation);

}  // namespace weft::comm
