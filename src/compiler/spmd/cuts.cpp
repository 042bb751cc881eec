#include "compiler/spmd/cuts.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/intrinsics.hpp"
#include "compiler/spmd/shapes.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

constexpr StringLiteral site_metadata = "weft.cut";

bool has_cut(const BasicBlock& block) {
  return any_of(block, [](const Instruction& each) { return cut_site(each).has_value(); });
}

}  // namespace

void emit_cut(IRBuilderBase& builder, std::uint32_t site) {
  ir::call_intrinsic(builder, ir::Intrinsic::barrier)
      ->setMetadata(site_metadata, MDNode::get(builder.getContext(),
                                               ConstantAsMetadata::get(builder.getInt32(site))));
}

void cut_edge(BasicBlock& from, BasicBlock& to) {
  IRBuilder<> builder(SplitEdge(&from, &to)->getTerminator());
  emit_cut(builder);
}

std::optional<std::uint32_t> cut_site(const Instruction& instruction) {
  const MDNode* note =
      isa<CallInst>(instruction) ? instruction.getMetadata(site_metadata) : nullptr;
  if (!note) return std::nullopt;
  return mdconst::extract<ConstantInt>(note->getOperand(0))->getZExtValue();
}

void rejoin_loops(Function& item, Optimiser& optimiser) {
  if (none_of(item, has_cut)) return;
  normalise_loops(item, optimiser);
  const Schedule schedule(item);
  const Shapes in_group(schedule, Scope::group);
  SetVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
  for (const BasicBlock* block : schedule.blocks()) {
    if (!has_cut(*block) || in_group.divergence().has_every_lane(*block)) continue;
    const Loop* loop = schedule.loops().getLoopFor(block);
    if (loop && schedule.dominators().dominates(block, loop->getLoopLatch())) {
      loop = loop->getParentLoop();
    }
    for (; loop; loop = loop->getParentLoop()) {
      back_edges.insert({loop->getLoopLatch(), loop->getHeader()});
    }
  }
  for (const auto& [latch, header] : back_edges) cut_edge(*latch, *header);
}

}  // namespace weft::spmd
