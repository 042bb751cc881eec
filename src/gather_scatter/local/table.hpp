#pragma once

#include <cstdint>
#include <span>
#include <vector>
#include <weft/comm/types.hpp>

namespace weft::gs {

using Indices = std::span<const std::uint32_t>;

/// Rows of one shape. A row folds the values at its `ins` indices into one, from the first on, and
/// writes that at its `outs` indices. With no ins, it writes the reduction's neutral value.
struct Batch {
  /// As `outs`: the row has no more indices, and writes where it has read.
  static constexpr std::uint32_t in_place = 0;

  std::uint32_t ins;
  std::uint32_t outs;
  std::uint32_t width;  ///< The row stands for so many, each one index on. Only in place.
  std::uint32_t rows;
  std::uint32_t first;  ///< Of its indices.
};

/// All the local work of a gather-scatter has this form: packing, combining what only this rank
/// has, and unpacking. No row writes what another reads or writes, so they can run in any order.
struct Table {
  std::vector<Batch> batches;
  std::vector<std::uint32_t> indices;  ///< With some to spare at the end, to prefetch by.
  std::uint64_t touches = 0;           ///< Values that are read or written, for each field.
};

/// Sorts the rows of each tile into batches, so that no loop over rows has a branch to mispredict.
class TableBuilder {
 public:
  void add(Indices ins, Indices outs);
  void add_in_place(Indices points, std::uint32_t width = 1);
  void end_tile();

  Table finish() &&;

 private:
  struct Bin {
    Batch batch;
    std::vector<std::uint32_t> indices;
  };

  void add_row(Indices ins, Indices outs, std::uint32_t width);

  Table table_;
  std::vector<Bin> bins_;  ///< Those past `used_` only keep their memory.
  std::size_t used_ = 0;
};

/// Where a table's indices lead: field `f` of index `i` is the element `i * stride + f` from
/// `start`.
struct Operand {
  std::byte* start = nullptr;
  std::size_t stride = 1;
};

/// One run of a table.
struct Pass {
  Operand from;
  Operand to;
  std::size_t fields = 1;
  bool prefetches = false;
};

}  // namespace weft::gs
