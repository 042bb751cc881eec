#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstdint>

#include "compiler/spmd/shape.hpp"

/// The frame holds what work-items keep in memory: private arrays, and values that cross barriers.
///
/// It is a series of blocks, each for `pitch` neighbouring work-items. The bytes at `offset` in one
/// work-item's layout lie at `offset * pitch` in the block, with those of all its lanes side by
/// side. So code of any width up to the pitch shares one frame, and reads it in whole vectors.
namespace weft::spmd {

/// Hands out offsets in one piece of memory.
class Layout {
 public:
  std::uint64_t reserve(std::uint64_t bytes, llvm::Align alignment) {
    alignment_ = std::max(alignment_, alignment);
    const std::uint64_t offset = llvm::alignTo(end_, alignment);
    end_ = offset + bytes;
    return offset;
  }

  [[nodiscard]] std::uint64_t bytes() const { return llvm::alignTo(end_, alignment_); }
  [[nodiscard]] llvm::Align alignment() const { return alignment_; }

 private:
  std::uint64_t end_ = 0;
  llvm::Align alignment_;
};

/// Makes room for a value of `type`, to be used with the two functions below.
std::uint64_t reserve_slot(Layout& frame, llvm::Type* type, const llvm::DataLayout& data_layout);

/// Each scalar in the value is interleaved with those of the other lanes.
void store_in_frame(llvm::IRBuilderBase& builder, llvm::Value* value, llvm::Value* offset);
llvm::Value* load_from_frame(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* offset,
                             Shape shape = Shape::varying());

/// The address of the work-item's own `bytes` consecutive bytes.
llvm::Value* frame_address(llvm::IRBuilderBase& builder, llvm::Value* offset, std::uint64_t bytes);

/// Blocks are whole and belong to one thread, so such an access may touch dead lanes' bytes.
bool is_interleaved_frame_access(const llvm::Instruction& access);

}  // namespace weft::spmd
