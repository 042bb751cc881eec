#pragma once

#include "gather_scatter/local/table.hpp"

namespace weft::gs {

/// Runs some of a table's batches on this thread.
using HostFold = void (*)(const Table& table, std::span<const Batch> batches, const Pass& pass);

/// Null if gather-scatter has no such reduction of that type.
HostFold host_fold(comm::Scalar scalar, comm::Reduction reduction);

}  // namespace weft::gs
