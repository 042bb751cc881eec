#include "compiler/spmd/short_vectors.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/spmd/parts.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr std::uint64_t most_copied_words = 4;

/// LLVM's scalariser leaves casts between a vector and a scalar, such as `as_uint(uchar4)`.
void expand_bit_cast(BitCastInst& cast) {
  IRBuilder<> builder(&cast);
  Value* source = cast.getOperand(0);
  Type* from = cast.getSrcTy();
  Type* to = cast.getDestTy();
  Type* whole = builder.getIntNTy(from->getPrimitiveSizeInBits());
  Type* vector = from->isVectorTy() ? from : to;
  const std::uint64_t bits = vector->getScalarSizeInBits();
  Type* piece = builder.getIntNTy(bits);

  Value* result = nullptr;
  if (from->isVectorTy()) {
    result = ConstantInt::get(whole, 0);
    for (const unsigned i : seq(part_count(from))) {
      Value* part = builder.CreateBitCast(get_part(builder, source, i), piece);
      result =
          builder.CreateOr(builder.CreateShl(builder.CreateZExt(part, whole), i * bits), result);
    }
    result = builder.CreateBitCast(result, to);
  } else {
    result = make_from_parts(builder, to, [&](unsigned i) {
      Value* shifted = builder.CreateLShr(builder.CreateBitCast(source, whole), i * bits);
      return builder.CreateBitCast(builder.CreateTrunc(shifted, piece), to->getScalarType());
    });
  }
  cast.replaceAllUsesWith(result);
  cast.eraseFromParent();
}

/// C++ copies a struct such as a float4 as bytes. As a short vector it can be widened.
void expand_small_copy(MemIntrinsic& bulk) {
  const std::uint64_t bytes = bulk.getLengthInBytes().value_or(APInt()).getLimitedValue();
  if (bytes == 0 || bulk.isVolatile()) return;
  const std::uint64_t word_bytes = MinAlign(bytes, 4);
  if (bytes / word_bytes > most_copied_words) return;
  IRBuilder<> builder(&bulk);
  IntegerType* word = builder.getIntNTy(8 * word_bytes);
  Value* words = nullptr;
  if (const auto* copy = dyn_cast<MemTransferInst>(&bulk)) {
    words = builder.CreateAlignedLoad(FixedVectorType::get(word, bytes / word_bytes),
                                      copy->getRawSource(), copy->getSourceAlign().valueOrOne());
  } else {
    words = builder.CreateVectorSplat(
        bytes / word_bytes,
        builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(bulk).getValue(), word),
                          builder.getInt(APInt::getSplat(word->getBitWidth(), APInt(8, 1)))));
  }
  builder.CreateAlignedStore(words, bulk.getRawDest(), bulk.getDestAlign().valueOrOne());
  bulk.eraseFromParent();
}

}  // namespace

void split_short_vectors(Kernel& kernel, Optimiser& optimiser) {
  for (Region& region : kernel.regions) {
    ValueToValueMapTy copies;
    Function& copy = *CloneFunction(region.scalar, copies);
    copy.setName(region.scalar->getName() + ".widenable");
    region.widenable = &copy;
    for (Instruction& instruction : make_early_inc_range(instructions(copy))) {
      if (auto* bulk = dyn_cast<MemIntrinsic>(&instruction)) expand_small_copy(*bulk);
    }

    const auto is_vector = [](const Value* value) { return value->getType()->isVectorTy(); };
    const auto has_vectors = [&](const Instruction& each) {
      return is_vector(&each) || any_of(each.operands(), is_vector);
    };
    if (any_of(instructions(copy), has_vectors)) {
      // The scalariser makes such casts of its own, from those between two kinds of vector.
      optimiser.run(copy, "scalarizer");
      for (Instruction& instruction : make_early_inc_range(instructions(copy))) {
        auto* cast = dyn_cast<BitCastInst>(&instruction);
        if (cast && is_vector(cast) != is_vector(cast->getOperand(0))) expand_bit_cast(*cast);
      }
      optimiser.run(copy, "scalarizer,early-cse,adce");
    }
    normalise_loops(copy, optimiser);
  }
}

}  // namespace weft::spmd
