#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "math/parallel.hpp"
#include "math/sparse/array.hpp"

/// The order in which the rows of a triangular system are solved.
///
/// In their own order each row waits for the one before it, which leaves most of a core idle. Level
/// by level, they jump about in memory and threads must meet at every level. So the rows are cut
/// two ways, into chunks of neighbours and bands of levels. Each tile that results needs only tiles
/// that are no later in either way, and keeps most rows beside their neighbours. Threads take whole
/// tiles, and inside a tile a few chains of rows take turns.
namespace weft::math::sparse {

using Row = std::uint32_t;

/// Each row needs some of those before it.
struct Needs {
  std::span<const std::int64_t> starts;
  std::span<const Row> rows;

  [[nodiscard]] Row size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<const Row> of(Row row) const {
    return rows.subspan(starts[row], starts[row + 1] - starts[row]);
  }
};

struct Tile {
  Row first;  ///< These two are places in the order.
  Row end;
  std::int64_t first_need;  ///< How many needs the rows before it have.
  std::size_t waits_for;    ///< It can start when this many tiles, from the first, are done.
};

struct Schedule {
  Array<Row> order;
  std::vector<Tile> tiles;
  unsigned threads = 1;
};

/// Of a solve with that many rows and entries, on one thread.
inline Time time_of_solve(double rows, double entries) { return Time(rows + entries); }

/// It takes linear time. If threads would not pay, there is one tile.
Schedule make_schedule(const Needs& needs);

/// Calls `solve` for each tile, once those that it waits for are done.
void run_tiles(std::span<const Tile> tiles, unsigned threads,
               const std::function<void(const Tile&)>& solve);

}  // namespace weft::math::sparse
