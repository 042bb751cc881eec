#pragma once

#include "compiler/spmd/kernel.hpp"

namespace weft::spmd {

/// Makes loops that step by the size of the grid sweep memory in order.
///
/// In:  the function of one work-item, with its loops in simplified form.
/// Out: such a loop has a cut on its back edge, and its index is its start plus a uniform offset.
/// Why: a vector that ran the whole loop would touch one cache line in each of many pages, and no
///      prefetcher follows that. With the cut, all of a row makes one trip before any makes the
///      next, which is the order in which a GPU runs it.
void order_grid_strides(Kernel& kernel);

}  // namespace weft::spmd
