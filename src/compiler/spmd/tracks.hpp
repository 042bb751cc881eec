#pragma once

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ScalarEvolution.h>

#include <optional>
#include <vector>

#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

/// A loop's accesses of one type to one address.
struct Track {
  enum class Use : std::uint8_t {
    plain,
    fixed,  ///< Every trip writes to the same place.
    walk,   ///< Every trip takes the next element, and each lane has a row of its own.
  };

  llvm::SmallVector<llvm::Instruction*, 2> accesses;
  /// The address in the first trip and its step in bytes. Both are null if they are not known.
  const llvm::SCEV* start = nullptr;
  const llvm::SCEV* step = nullptr;
  Use use = Use::plain;

  [[nodiscard]] llvm::Type* type() const { return getLoadStoreType(accesses.front()); }
  [[nodiscard]] llvm::Value* address() const {
    return getLoadStorePointerOperand(accesses.front());
  }
  [[nodiscard]] std::uint64_t bytes() const {
    return accesses.front()->getDataLayout().getTypeStoreSize(type());
  }
  [[nodiscard]] bool reads() const { return any_of(accesses, llvm::IsaPred<llvm::LoadInst>); }
  [[nodiscard]] bool writes() const { return any_of(accesses, llvm::IsaPred<llvm::StoreInst>); }
  [[nodiscard]] llvm::Align alignment() const;
};

/// All that a loop does to memory.
struct Tracks {
  std::vector<Track> all;
  /// The pairs that must be shown to lie apart before a fixed track or a walk leaves memory.
  std::vector<std::pair<unsigned, unsigned>> hazards;

  [[nodiscard]] bool has(Track::Use use) const {
    return llvm::any_of(all, [&](const Track& track) { return track.use == use; });
  }
};

/// For an innermost loop that ends at its latch. Gives nothing if the loop does more to memory than
/// load and store, or if a hazard cannot be tested. The result holds if `evolution`'s predicate
/// does.
std::optional<Tracks> find_tracks(const llvm::Loop& loop, const Shapes& shapes,
                                  llvm::PredicatedScalarEvolution& evolution,
                                  llvm::AAResults& aliases);

}  // namespace weft::spmd
