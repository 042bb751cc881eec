#include "gather_scatter/local/table.hpp"

#include <algorithm>

#include "gather_scatter/tuning.hpp"

namespace weft::gs {

void TableBuilder::add(Indices ins, Indices outs) {
  if (!outs.empty()) {
    add_row(ins, outs, 1);
    table_.touches += ins.size() + outs.size();
  }
}

void TableBuilder::add_in_place(Indices points, std::uint32_t width) {
  add_row(points, {}, width);
  table_.touches += 2 * points.size() * width;
}

void TableBuilder::add_row(Indices ins, Indices outs, std::uint32_t width) {
  const auto fits = [&](const Bin& bin) {
    return bin.batch.ins == ins.size() && bin.batch.outs == outs.size() && bin.batch.width == width;
  };
  const std::size_t place =
      std::find_if(bins_.begin(), bins_.begin() + used_, fits) - bins_.begin();
  if (place == used_) {
    bins_.resize(std::max(bins_.size(), ++used_));
    bins_[place].batch = {static_cast<std::uint32_t>(ins.size()),
                          static_cast<std::uint32_t>(outs.size()), width};
  }
  Bin& bin = bins_[place];
  ++bin.batch.rows;
  for (const Indices indices : {ins, outs}) {
    for (const std::uint32_t index : indices) {
      bin.indices.push_back(index);
    }
  }
}

void TableBuilder::end_tile() {
  const std::span bins = std::span(bins_).first(std::exchange(used_, 0));
  // The most rows first: they bring the tile into the cache in the order of its addresses.
  std::ranges::sort(bins, std::greater(), [](const Bin& bin) { return bin.batch.rows; });
  for (Bin& bin : bins) {
    bin.batch.first = table_.indices.size();
    table_.batches.push_back(bin.batch);
    table_.indices.insert(table_.indices.end(), bin.indices.begin(), bin.indices.end());
    bin.indices.clear();
  }
}

Table TableBuilder::finish() && {
  end_tile();
  table_.indices.resize(table_.indices.size() + tuning::prefetch_distance);
  table_.indices.shrink_to_fit();
  return std::move(table_);
}

}  // namespace weft::gs
