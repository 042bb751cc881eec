#include "compiler/spmd/divergence.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

#include <map>

namespace weft::spmd {

using namespace llvm;

Divergence::Divergence(const Schedule& schedule)
    : schedule_(schedule), facts_(schedule.steps().size()) {}

// Follows the parties of lanes that leave the branch, in the schedule's order, until one is left.
// A party is named after the step where it formed. Where two meet, they form a new one.
//
// For `if (a && b) x(); else y(); z();` and the branch on a, one party waits at y while the other
// tests b and goes on to x and y. So y joins two parties, z joins those from x and y, and z is the
// first step to have all lanes again.
bool Divergence::add_branch(const BasicBlock& block) {
  const unsigned branch = schedule_.step_of(block);
  if (std::exchange(facts_[branch].diverges, true)) return false;

  std::map<unsigned, unsigned> party_at;
  const auto arrive = [&](unsigned step, unsigned party) {
    const auto [found, is_first] = party_at.try_emplace(step, party);
    if (is_first || found->second == party) return;
    found->second = step;
    facts_[step].joins = true;
  };
  const auto leave = [&](const BasicBlock& from, std::optional<unsigned> party) {
    if (isa<ReturnInst>(from.getTerminator())) arrive(schedule_.end(), schedule_.end());
    for (const BasicBlock* to : successors(&from)) {
      const Loop* repeated = schedule_.repeated_by(from, *to);
      // A loop that a party entered as a whole matters only for its exits.
      if (repeated && !repeated->contains(&block)) continue;
      const unsigned step = repeated ? schedule_.close_of(*repeated) : schedule_.step_of(*to);
      arrive(step, party.value_or(step));
    }
  };

  leave(block, std::nullopt);
  while (party_at.size() > 1) {
    const auto [index, party] = *party_at.begin();
    party_at.erase(party_at.begin());
    const Schedule::Step& step = schedule_.steps()[index];
    if (step.block) {
      facts_[index].split_at = std::max(facts_[index].split_at.value_or(0), branch);
      leave(*step.block, party);
      continue;
    }
    // Some lanes go round again while others have left, and may later take any exit.
    loops_.insert(step.loop);
    SmallVector<BasicBlock*> exits;
    step.loop->getUniqueExitBlocks(exits);
    for (const BasicBlock* exit : exits) {
      const unsigned exit_step = schedule_.step_of(*exit);
      party_at[exit_step] = exit_step;
      facts_[exit_step].joins = true;
    }
  }
  return true;
}

bool Divergence::narrows(const BasicBlock& block) const {
  const std::optional<unsigned> split_at = at(block).split_at;
  return split_at && *split_at >= schedule_.step_of(schedule_.parent_of(block));
}

bool Divergence::has_every_lane(const BasicBlock& block) const {
  for (const Loop* loop = schedule_.loops().getLoopFor(&block); loop;
       loop = loop->getParentLoop()) {
    if (diverges(*loop)) return false;
  }
  return !at(block).split_at;
}

}  // namespace weft::spmd
