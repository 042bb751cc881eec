#pragma once

#include <weft/comm/abi.hpp>

namespace weft::comm {

/// Does the whole of a host's operation here and now, with no request and no event, if it is a
/// simple one that need not wait. Otherwise, or if anything is wrong with it, returns false.
bool try_at_once(const abi::Operation& operation);

}  // namespace weft::comm
