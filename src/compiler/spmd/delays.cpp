#include "compiler/spmd/delays.hpp"

#include <llvm/IR/InstIterator.h>

#include "compiler/spmd/cuts.hpp"
#include "compiler/spmd/services.hpp"

namespace weft::spmd {

using namespace llvm;

void overlap_delays(Kernel& kernel) {
  if (none_of(instructions(*kernel.function), reads_clock)) return;
  const Schedule schedule(*kernel.function);
  SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
  for (const Loop* loop : schedule.loops().getLoopsInPreorder()) {
    const auto has_clock = [](const BasicBlock* block) { return any_of(*block, reads_clock); };
    if (loop->isInnermost() && any_of(loop->blocks(), has_clock)) {
      back_edges.emplace_back(loop->getLoopLatch(), loop->getHeader());
    }
  }
  for (const auto& [latch, header] : back_edges) cut_edge(*latch, *header);
}

}  // namespace weft::spmd
