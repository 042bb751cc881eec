#include "compiler/ptx/copies.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

namespace weft::ptx {

using namespace llvm;

namespace {

constexpr std::uint64_t widest_word = 16;
/// This many words are read before any is written, so that their latencies overlap.
constexpr std::uint64_t words_in_flight = 8;
constexpr std::uint64_t most_unrolled_words = 32;

Type* word_type(IRBuilderBase& builder, std::uint64_t bytes) {
  if (bytes <= 4) return builder.getIntNTy(8 * bytes);
  return FixedVectorType::get(builder.getInt32Ty(), bytes / 4);
}

Value* filled_with(IRBuilderBase& builder, Value* byte, std::uint64_t bytes) {
  return builder.CreateBitCast(builder.CreateVectorSplat(bytes, byte), word_type(builder, bytes));
}

/// Moves `count` words of that many bytes, from `start` bytes into the memory.
void move_words(IRBuilderBase& builder, MemIntrinsic& copy, Value* start, std::uint64_t count,
                std::uint64_t bytes) {
  const auto place = [&](Value* memory, std::uint64_t word) {
    return builder.CreateInBoundsPtrAdd(builder.CreateInBoundsPtrAdd(memory, start),
                                        builder.getInt64(word * bytes));
  };
  // The back end splits a word again on a side that is less aligned.
  const auto aligned = [&](MaybeAlign known) { return std::min(known.valueOrOne(), Align(bytes)); };
  SmallVector<Value*, words_in_flight> words;
  for (const std::uint64_t word : seq(count)) {
    if (const auto* fill = dyn_cast<MemSetInst>(&copy)) {
      words.push_back(filled_with(builder, fill->getValue(), bytes));
    } else {
      const auto& transfer = cast<MemTransferInst>(copy);
      words.push_back(
          builder.CreateAlignedLoad(word_type(builder, bytes), place(transfer.getRawSource(), word),
                                    aligned(transfer.getSourceAlign()), copy.isVolatile()));
    }
  }
  for (const auto [word, value] : enumerate(words)) {
    builder.CreateAlignedStore(value, place(copy.getRawDest(), word), aligned(copy.getDestAlign()),
                               copy.isVolatile());
  }
}

/// Word by word, from whichever end reads each before it is overwritten.
void expand_move(MemMoveInst& move) {
  IRBuilder<> builder(&move);
  Value* length = builder.CreateZExt(move.getLength(), builder.getInt64Ty());
  const auto* fixed = dyn_cast<ConstantInt>(length);
  const Align shared = std::min(
      {move.getDestAlign().valueOrOne(), move.getSourceAlign().valueOrOne(), Align(widest_word)});
  const std::uint64_t bytes = fixed ? commonAlignment(shared, fixed->getZExtValue()).value() : 1;
  Value* words = builder.CreateUDiv(length, builder.getInt64(bytes));
  if (fixed && fixed->getZExtValue() / bytes <= most_unrolled_words) {
    move_words(builder, move, builder.getInt64(0), fixed->getZExtValue() / bytes, bytes);
  } else {
    const auto generic = [&](Value* memory) {
      return builder.CreateAddrSpaceCast(memory, builder.getPtrTy());
    };
    Value* goes_up =
        builder.CreateICmpULT(generic(move.getRawDest()), generic(move.getRawSource()));
    Value* last = builder.CreateSub(words, builder.getInt64(1));
    Instruction* if_any = SplitBlockAndInsertIfThen(builder.CreateIsNotNull(words), &move, false);
    const auto [body, trip] = SplitBlockAndInsertSimpleForLoop(words, if_any->getIterator());
    builder.SetInsertPoint(body);
    Value* word = builder.CreateSelect(goes_up, trip, builder.CreateSub(last, trip));
    move_words(builder, move, builder.CreateMul(word, builder.getInt64(bytes)), 1, bytes);
  }
  move.eraseFromParent();
}

}  // namespace

void expand_copy(MemIntrinsic& copy) {
  if (auto* move = dyn_cast<MemMoveInst>(&copy)) {
    expand_move(*move);
    return;
  }
  const auto* length = dyn_cast<ConstantInt>(copy.getLength());
  if (length == nullptr) return;
  const std::uint64_t total = length->getZExtValue();
  std::uint64_t widest = copy.getDestAlign().valueOrOne().value();
  if (const auto* transfer = dyn_cast<MemCpyInst>(&copy)) {
    widest = std::max(widest, transfer->getSourceAlign().valueOrOne().value());
  }
  widest = std::min(widest, widest_word);

  IRBuilder<> builder(&copy);
  std::uint64_t done = 0;
  if (total / widest > most_unrolled_words) {
    const std::uint64_t step = words_in_flight * widest;
    const auto [body, trip] =
        SplitBlockAndInsertSimpleForLoop(builder.getInt64(total / step), copy.getIterator());
    builder.SetInsertPoint(body);
    move_words(builder, copy, builder.CreateMul(trip, builder.getInt64(step)), words_in_flight,
               widest);
    builder.SetInsertPoint(&copy);
    done = total / step * step;
  }
  while (done < total) {
    const std::uint64_t bytes = std::min(widest, std::bit_floor(total - done));
    const std::uint64_t count = std::min(words_in_flight, (total - done) / bytes);
    move_words(builder, copy, builder.getInt64(done), count, bytes);
    done += count * bytes;
  }
  copy.eraseFromParent();
}

void expand_copies(Module& module) {
  SmallVector<MemIntrinsic*> copies;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (auto* copy = dyn_cast<MemIntrinsic>(&instruction)) copies.push_back(copy);
    }
  }
  for (MemIntrinsic* copy : copies) expand_copy(*copy);
}

}  // namespace weft::ptx
