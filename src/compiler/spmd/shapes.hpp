#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Instructions.h>

#include <limits>

#include "compiler/spmd/divergence.hpp"
#include "compiler/spmd/shape.hpp"

namespace weft::spmd {

/// What must hold of a launch for 32-bit indices to keep their strides when they are extended.
/// It is tested once, and a launch that fails the test runs one lane at a time.
struct Assumptions {
  bool global_x_fits_int = false;
  std::uint64_t largest_buffer_bytes = std::numeric_limits<std::uint64_t>::max();

  void add(const Assumptions& other) {
    global_x_fits_int |= other.global_x_fits_int;
    largest_buffer_bytes = std::min(largest_buffer_bytes, other.largest_buffer_bytes);
  }
};

/// Which work-items count as the lanes: neighbours in x, or all of a group. For a warp the answers
/// are only hints, since they take each row to be made of whole warps.
enum class Scope : std::uint8_t { vector, warp, group };

using BlockSet = llvm::SmallPtrSet<const llvm::BasicBlock*, 4>;

/// The shape of every value in a function of a work-item, and the divergence that follows.
class Shapes {
 public:
  /// Lanes are taken to agree at the branches that end `agreeing`.
  Shapes(const Schedule& schedule, Scope scope, BlockSet agreeing = {});

  [[nodiscard]] Shape of(const llvm::Value* value) const;
  [[nodiscard]] const Schedule& schedule() const { return schedule_; }
  [[nodiscard]] const Divergence& divergence() const { return divergence_; }
  [[nodiscard]] const BlockSet& agreeing() const { return agreeing_; }
  [[nodiscard]] Assumptions assumptions() const;

  /// `index`, if it extends a strided 32-bit value that is only known not to wrap because `address`
  /// stays inside a buffer: two lanes on either side of the wrap would be 2^32 elements apart.
  [[nodiscard]] const llvm::CastInst* bounded_index(const llvm::GetElementPtrInst& address,
                                                    const llvm::Value* index) const;

  /// Whether a likely stride is sure once those of the operands are, and no extension wraps.
  [[nodiscard]] bool inherits_guess(const llvm::Instruction& instruction) const;

  /// Tells the analysis the shape of what `load` reads.
  static void annotate(llvm::LoadInst& load, Shape shape);

 private:
  bool update(const llvm::Instruction& instruction);
  [[nodiscard]] Shape infer(const llvm::Instruction& instruction) const;
  [[nodiscard]] Shape infer_phi(const llvm::PHINode& phi) const;
  [[nodiscard]] Shape infer_load(const llvm::LoadInst& load) const;
  [[nodiscard]] Shape infer_address(const llvm::GetElementPtrInst& address) const;
  [[nodiscard]] Shape infer_integer(const llvm::Instruction& instruction) const;
  [[nodiscard]] bool never_wraps(const llvm::Value* value, bool is_signed,
                                 unsigned depth = 0) const;

  const Schedule& schedule_;
  Scope scope_;
  BlockSet agreeing_;
  llvm::SmallPtrSet<const llvm::Value*, 4> written_buffers_;
  Divergence divergence_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
};

/// What a conditional branch or a switch tests, else null.
llvm::Value* condition_of(const llvm::BasicBlock& block);

}  // namespace weft::spmd
