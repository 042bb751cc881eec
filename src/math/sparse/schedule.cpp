#include "math/sparse/schedule.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <queue>
#include <thread>
#include <utility>

#include "core/sync.hpp"

namespace weft::math::sparse {
namespace {

/// Work is counted in rows and entries, each of which takes about a nanosecond.
using Work = std::int64_t;

constexpr Work work_of_tile = 16384;
/// Claiming a tile, and fetching what other threads have just written.
constexpr Work cost_of_tile = 600;
/// A row that is further than this from the last one is likely to miss the cache.
constexpr Row near = 16;
constexpr Work cost_of_jump = 16;
/// If the levels are narrower on average, no cut is worth looking for.
constexpr Work least_work_of_level = 64;

/// Chains that keep a core busy. More only make more streams for its prefetcher.
constexpr std::size_t chains = 6;
constexpr std::size_t least_window = 64;
constexpr std::size_t largest_window = 16384;

/// A thread that has waited this long, some 100 us, leaves until the next round of tiles.
constexpr int patience = 4096;
constexpr std::size_t round_per_thread = 128;

/// The numbers from 0 up to the count of the keys, sorted by their keys.
struct Groups {
  Groups(std::span<const Row> keys, std::size_t groups) : starts(groups + 2), members(keys.size()) {
    for (const Row key : keys) {
      ++starts[key + 2];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (Row member = 0; member < keys.size(); ++member) {
      members[starts[keys[member] + 1]++] = member;
    }
  }

  [[nodiscard]] std::span<const Row> of(std::size_t group) const {
    return std::span(members).subspan(starts[group], starts[group + 1] - starts[group]);
  }

  std::vector<Row> starts;
  Array<Row> members;
};

Work work_of(const Needs& needs) { return needs.size() + needs.starts.back(); }

/// A row's level is the length of the longest chain that leads to it.
Array<Row> levels_of(const Needs& needs) {
  Array<Row> levels(needs.size());
  for (Row row = 0; row < needs.size(); ++row) {
    Row level = 0;
    for (const Row needed : needs.of(row)) {
      level = std::max(level, levels[needed] + 1);
    }
    levels[row] = level;
  }
  return levels;
}

/// A chunk's share of a band.
struct Cell {
  std::vector<Row> needs;
  Work work = cost_of_tile;
  Work earliest_start = 0;
};

std::vector<Cell> survey(const Needs& needs, std::span<const Row> cell_of, const Groups& rows,
                         Row count) {
  std::vector<Cell> cells(count);
  std::vector<Row> last_needed_by(count, count);
  for (Row index = 0; index < count; ++index) {
    Cell& cell = cells[index];
    last_needed_by[index] = index;
    for (Row previous = 0; const Row row : rows.of(index)) {
      const bool jumps = row - std::exchange(previous, row) > near;
      cell.work += 1 + std::ssize(needs.of(row)) + (jumps ? cost_of_jump : 0);
      for (const Row needed : needs.of(row)) {
        if (const Row other = cell_of[needed]; last_needed_by[other] != index) {
          last_needed_by[other] = index;
          cell.needs.push_back(other);
          cell.earliest_start =
              std::max(cell.earliest_start, cells[other].earliest_start + cells[other].work);
        }
      }
    }
  }
  return cells;
}

struct Candidate {
  Schedule schedule;
  Work duration;
};

/// Cuts the rows into tiles, and plays through how the threads would take them.
Candidate cut(const Needs& needs, std::span<const Row> levels, Row depth, Row bands,
              unsigned threads) {
  const Work chunks = std::max<Work>(work_of(needs) / (work_of_tile * bands), 8 * threads);
  const Work work_of_chunk = work_of(needs) / chunks + 1;
  std::vector<Row> band_of(depth);
  for (Row level = 0; level < depth; ++level) {
    band_of[level] = std::uint64_t{level} * bands / depth;
  }
  Array<Row> cell_of(needs.size());
  for (Row row = 0; row < needs.size(); ++row) {
    cell_of[row] = (row + needs.starts[row]) / work_of_chunk * bands + band_of[levels[row]];
  }
  const Groups rows(cell_of, chunks * bands);
  const std::vector<Cell> cells = survey(needs, cell_of, rows, chunks * bands);

  std::vector<Row> queue(cells.size());
  std::iota(queue.begin(), queue.end(), 0);
  std::erase_if(queue, [&](Row cell) { return rows.of(cell).empty(); });
  std::ranges::sort(queue, {},
                    [&](Row cell) { return std::pair(cells[cell].earliest_start, cell); });

  Schedule schedule{.threads = threads};
  schedule.order.reserve(needs.size());
  std::vector<std::size_t> place_of(cells.size());
  std::vector<Work> all_done_by{0};
  std::priority_queue free_at(std::greater<>{}, std::vector<Work>(threads));
  Work now = 0;
  for (const Row cell : queue) {
    Tile tile{.first = static_cast<Row>(schedule.order.size())};
    schedule.order.insert(schedule.order.end(), rows.of(cell).begin(), rows.of(cell).end());
    tile.end = schedule.order.size();
    for (const Row other : cells[cell].needs) {
      tile.waits_for = std::max(tile.waits_for, place_of[other] + 1);
    }
    place_of[cell] = schedule.tiles.size();
    schedule.tiles.push_back(tile);

    now = std::max({now, free_at.top(), all_done_by[tile.waits_for]});
    free_at.pop();
    free_at.push(now + cells[cell].work);
    all_done_by.push_back(std::max(all_done_by.back(), now + cells[cell].work));
  }
  return {std::move(schedule), all_done_by.back()};
}

/// Wide bands keep neighbours together, so narrower ones are tried only while threads stand idle.
Schedule share_out(const Needs& needs) {
  const Work work = work_of(needs);
  Candidate best{{.tiles = {Tile{.end = needs.size()}}}, work * 4 / 5};
  // These threads wait for each other, so those without a core would only be in the way.
  static const unsigned cores = std::thread::hardware_concurrency();
  const Time time = time_of_solve(needs.size(), needs.starts.back());
  if (const unsigned threads = std::min(threads_for(time / 4), cores); threads > 1) {
    const Array<Row> levels = levels_of(needs);
    const Row depth = std::ranges::max(levels) + 1;
    for (const Row bands : {3 * threads, 12 * threads, 48 * threads}) {
      if (work < least_work_of_level * depth || best.duration * threads < work * 4 / 3) {
        break;
      }
      Candidate next = cut(needs, levels, depth, std::min(bands, depth), threads);
      if (next.duration < best.duration) {
        best = std::move(next);
      }
      if (bands >= depth) {
        break;
      }
    }
  }
  if (best.schedule.order.empty()) {
    best.schedule.order.resize(needs.size());
    std::iota(best.schedule.order.begin(), best.schedule.order.end(), 0);
  }
  return std::move(best.schedule);
}

/// Sorts the shortest run of rows that has enough chains by the levels that they have within it,
/// and returns its length. `levels` is 0 for all other rows, before and after.
std::size_t interleave_window(const Needs& needs, std::span<Row> rows, Array<Row>& levels) {
  std::vector<Row> keys;
  keys.reserve(least_window);
  Row depth = 0;
  for (const Row row : rows.first(std::min(rows.size(), largest_window))) {
    Row level = 0;
    for (const Row needed : needs.of(row)) {
      level = std::max(level, levels[needed]);
    }
    // It ends where a chain does.
    if (level <= 1 && keys.size() >= std::max(least_window, chains * depth)) {
      break;
    }
    keys.push_back(level);
    levels[row] = level + 1;
    depth = std::max(depth, level + 1);
  }
  Groups sorted(keys, depth);
  for (Row& member : sorted.members) {
    member = rows[member];
    levels[member] = 0;
  }
  std::ranges::copy(sorted.members, rows.begin());
  return keys.size();
}

/// A tile is claimed only when it can start, so a thread that waits holds nothing up and is free to
/// leave. Whoever ends the last tile in progress always finds the next one ready.
class Relay {
 public:
  explicit Relay(std::span<const Tile> tiles) : tiles_(tiles), is_done_(tiles.size()) {}

  void take_part(std::size_t first, std::size_t end,
                 const std::function<void(const Tile&)>& solve) {
    if (stalled_round_ == end) {
      return;
    }
    std::size_t done = first;
    for (int waits = 0; waits < patience;) {
      std::size_t next = next_;
      if (next == end) {
        return;
      }
      while (done < tiles_[next].waits_for && is_done_[done]) {
        ++done;
      }
      if (done < tiles_[next].waits_for) {
        ++waits;
        core::relax();
      } else if (next_.compare_exchange_strong(next, next + 1)) {
        solve(tiles_[next]);
        is_done_[next] = true;
        waits = 0;
      }
    }
    stalled_round_ = end;
  }

 private:
  std::span<const Tile> tiles_;
  std::vector<std::atomic<bool>> is_done_;
  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> stalled_round_ = 0;  ///< Its end. No more threads join that one.
};

}  // namespace

Schedule make_schedule(const Needs& needs) {
  Schedule schedule = share_out(needs);
  Array<Row> levels(needs.size());
  std::int64_t needs_so_far = 0;
  for (Tile& tile : schedule.tiles) {
    tile.first_need = needs_so_far;
    std::span<Row> rows = std::span(schedule.order).subspan(tile.first, tile.end - tile.first);
    for (const Row row : rows) {
      needs_so_far += std::ssize(needs.of(row));
    }
    while (!rows.empty()) {
      rows = rows.subspan(interleave_window(needs, rows, levels));
    }
  }
  return schedule;
}

void run_tiles(std::span<const Tile> tiles, unsigned threads,
               const std::function<void(const Tile&)>& solve) {
  if (threads == 1) {
    std::ranges::for_each(tiles, std::cref(solve));
    return;
  }
  Relay relay(tiles);
  const std::size_t round = round_per_thread * threads;
  for (std::size_t first = 0; first < tiles.size(); first += round) {
    const std::size_t end = std::min(first + round, tiles.size());
    parallel_for(threads, Time(work_of_tile * round),
                 [&](std::int64_t, std::int64_t) { relay.take_part(first, end, solve); });
  }
}

}  // namespace weft::math::sparse
