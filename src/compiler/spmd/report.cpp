#include "compiler/spmd/report.hpp"

#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

#include "base/demangle.hpp"
#include "compiler/spmd/access.hpp"
#include "compiler/spmd/services.hpp"
#include "compiler/spmd/waits.hpp"
#include "compiler/spmd/weights.hpp"

namespace weft::spmd {

using namespace llvm;

namespace {

struct Remark {
  std::string file;
  unsigned line = 0;
  std::string text;

  auto operator<=>(const Remark&) const = default;
};

Remark remark(const Instruction& instruction, std::string text) {
  // Code without a line of its own, as the built-in library's is, counts as its caller's.
  const DILocation* place = instruction.getDebugLoc().get();
  while (place && place->getLine() == 0) place = place->getInlinedAt();
  if (!place) return {.text = std::move(text)};
  return {place->getFilename().str(), place->getLine(), std::move(text)};
}

std::string name_of(const Instruction& instruction, const Shapes& shapes) {
  if (!is_serial(instruction, shapes)) {
    const bool is_load = isa<LoadInst>(instruction);
    if (classify_access(instruction, shapes).kind == Access::Kind::pieces) {
      return is_load ? "transposing load" : "transposing store";
    }
    return is_load ? "gather" : "scatter";
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (!call) return instruction.isAtomic() ? "atomic" : instruction.getOpcodeName();
  if (isa<MemIntrinsic>(call)) return "copy";
  if (const auto service = service_called(*call)) return service->str();
  return call->getCalledFunction()
             ? "call of " + weft::demangle(call->getCalledFunction()->getName())
             : "indirect call";
}

bool is_left_over(const Instruction& instruction, const Shapes& shapes) {
  return takes_what_is_left(shapes.schedule().loops().getLoopFor(instruction.getParent()));
}

std::vector<Remark> on_vectors(const Shapes& shapes) {
  std::vector<Remark> remarks;
  for (const Instruction& instruction : instructions(shapes.schedule().function())) {
    if (is_left_over(instruction, shapes)) continue;
    const char* detail = nullptr;
    if (gains_little(instruction, shapes)) {
      detail = is_serial(instruction, shapes) ? ", lane by lane" : "";
    } else if (isa<LoadInst, StoreInst>(instruction) &&
               classify_access(instruction, shapes).is_guess) {
      detail = ", unless a test finds the addresses in step";
    }
    if (detail) remarks.push_back(remark(instruction, name_of(instruction, shapes) + detail));
  }
  return remarks;
}

std::vector<Remark> on_one_lane(const Shapes& shapes) {
  if (const Instruction* wait = find_wait(shapes.schedule())) {
    return {remark(*wait, "one lane, because this loop may wait for another work-item")};
  }
  std::vector<Remark> remarks;
  std::optional<Remark> first_store;
  for (const Instruction& instruction : instructions(shapes.schedule().function())) {
    if (is_left_over(instruction, shapes)) continue;
    if (gains_little(instruction, shapes)) {
      remarks.push_back(
          remark(instruction, "one lane, to avoid this " + name_of(instruction, shapes)));
    } else if (!first_store && isa<StoreInst>(instruction) && instruction.getDebugLoc()) {
      first_store = remark(instruction, "one lane, because vectors would gain too little here");
    }
  }
  if (remarks.empty() && first_store) remarks.push_back(*first_store);
  return remarks;
}

}  // namespace

void write_report(Kernel& kernel) {
  std::set<Remark> remarks;
  if (const auto& reason = kernel.needs_fibres) {
    remarks.insert(remark(*reason->place, fmt::format("on fibres, because {}", reason->text)));
  }
  std::string widths;
  for (const Region& region : kernel.regions) {
    const Schedule schedule(*region.widenable);
    const Shapes shapes(schedule, Scope::vector);
    for (Remark& each : region.plan.lanes() == 1 ? on_one_lane(shapes) : on_vectors(shapes)) {
      remarks.insert(std::move(each));
    }
    widths += fmt::format("{}{}", widths.empty() ? "; between its barriers: " : ", ",
                          region.plan.lanes());
  }

  constexpr std::array axes{"", ", along y", ", along z"};
  kernel.report = fmt::format("{}: {} lane{}{}\n", weft::demangle(kernel.info.name), kernel.lanes(),
                              kernel.lanes() == 1 ? "" : "s",
                              kernel.has_barriers() ? widths : axes[kernel.axis]);
  for (const auto& [file, line, text] : remarks) {
    kernel.report +=
        line == 0 ? fmt::format("  {}\n", text) : fmt::format("  {}:{}: {}\n", file, line, text);
  }
}

}  // namespace weft::spmd
