#include "compiler/spmd/transpose.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>

#include <bit>

#include "compiler/spmd/parts.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

/// The rows form square blocks, side by side. Each round swaps the corners of smaller squares.
void transpose_blocks(WideBuilder& builder, MutableArrayRef<Value*> rows) {
  const unsigned width = builder.lanes();
  for (unsigned side = rows.size() / 2; side > 0; side /= 2) {
    const auto corners = [&](unsigned shift) {
      return map_to_vector(seq(width), [&](unsigned at) {
        return static_cast<int>(((at & side) != 0 ? width + at - side : at) + shift);
      });
    };
    for (const unsigned row : seq(rows.size())) {
      if ((row & side) != 0) continue;
      Value* upper = rows[row];
      rows[row] = builder.CreateShuffleVector(upper, rows[row + side], corners(0));
      rows[row + side] = builder.CreateShuffleVector(upper, rows[row + side], corners(side));
    }
  }
}

/// Past the end of `vector`, the result is poison.
Value* slice(WideBuilder& builder, Value* vector, unsigned first, unsigned count) {
  const unsigned present = std::min(count, part_count(vector->getType()) - first);
  return builder.CreateShuffleVector(vector, createSequentialMask(first, present, count - present));
}

Value* join(WideBuilder& builder, ArrayRef<Value*> vectors) {
  return vectors.size() == 1 ? vectors.front() : concatenateVectors(builder, vectors);
}

unsigned block_side(const WideBuilder& builder, unsigned components) {
  return std::min(std::bit_ceil(components), builder.lanes());
}

}  // namespace

SmallVector<Value*, 4> components_of(WideBuilder& builder, ArrayRef<Value*> pieces) {
  const unsigned count = part_count(pieces.front()->getType());
  const unsigned side = block_side(builder, count);
  SmallVector<Value*, 4> components;
  for (unsigned first = 0; first < count; first += side) {
    auto rows = map_to_vector(seq(side), [&](unsigned row) {
      return join(builder, map_to_vector(seq(builder.lanes() / side), [&](unsigned block) {
                    return slice(builder, pieces[(block * side) + row], first, side);
                  }));
    });
    transpose_blocks(builder, rows);
    append_range(components, rows);
  }
  components.truncate(count);
  return components;
}

SmallVector<Value*> pieces_of(WideBuilder& builder, ArrayRef<Value*> components) {
  const unsigned side = block_side(builder, components.size());
  SmallVector<Value*> rows(components);
  rows.resize(alignTo(rows.size(), side), PoisonValue::get(rows.front()->getType()));
  for (unsigned first = 0; first < rows.size(); first += side) {
    transpose_blocks(builder, MutableArrayRef(rows).slice(first, side));
  }
  return map_to_vector(seq(builder.lanes()), [&](unsigned lane) {
    const auto slices = map_to_vector(seq(rows.size() / side), [&](unsigned group) {
      return slice(builder, rows[(group * side) + (lane % side)], lane - (lane % side), side);
    });
    return slice(builder, join(builder, slices), 0, components.size());
  });
}

}  // namespace weft::spmd
