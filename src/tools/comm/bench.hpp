#pragma once

#include "tools/comm/order.hpp"

namespace weft::tools {

/// Collective, between MPI_Init and MPI_Finalize. Rank 0 prints the results.
void run_bench(const BenchOrder& order);

}  // namespace weft::tools
