#pragma once

#include "tools/comm/order.hpp"
#include "tools/json.hpp"

namespace weft::tools {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BenchOrder, operations, sizes, waits, transports, threads,
                                   seconds, echoes, as_json)

}  // namespace weft::tools
