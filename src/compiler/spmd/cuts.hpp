#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstdint>
#include <optional>

#include "compiler/spmd/optimiser.hpp"

/// A cut is a barrier that the compiler has made, and that need not be reached by all of a group.
/// Of the places where work-items wait, the earliest in the schedule goes on first.
namespace weft::spmd {

/// Those who wait there get the results of the meeting at `site` before they go on, unless it is 0.
void emit_cut(llvm::IRBuilderBase& builder, std::uint32_t site = 0);
void cut_edge(llvm::BasicBlock& from, llvm::BasicBlock& to);
std::optional<std::uint32_t> cut_site(const llvm::Instruction& instruction);

/// Keeps a group in one trip of a loop.
///
/// In:  a work-item's function with cuts.
/// Out: one more on the back edge of each loop that has a cut which some work-items may skip.
/// Why: those would come round to an earlier place, and go on from there without the rest. The
///      back edge is the loop's last place, so they wait there until the others have caught up.
void rejoin_loops(llvm::Function& item, Optimiser& optimiser);

}  // namespace weft::spmd
