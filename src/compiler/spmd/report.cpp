#include "compiler/spmd/report.hpp"

#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <set>

namespace weft::spmd {

namespace {

std::string lanes_in_words(unsigned lanes) {
  return fmt::format("{} lane{}", lanes, lanes == 1 ? "" : "s");
}

}  // namespace

std::string report_on(const Kernel& kernel) {
  std::string text = fmt::format("{}: {}", kernel.info.name, lanes_in_words(kernel.lanes()));
  if (kernel.has_barriers()) {
    const char* separator = "; between its barriers: ";
    for (const Region& region : kernel.regions) {
      text += fmt::format("{}{}", std::exchange(separator, ", "), region.plan.lanes());
    }
  }
  text += '\n';

  std::set<std::tuple<std::string, unsigned, std::string>> lines;
  for (const auto& [where, what] : kernel.remarks) {
    // Code without a line of its own, as the built-in library's is, counts as its caller's.
    const llvm::DILocation* place = where.get();
    while (place && place->getLine() == 0 && place->getInlinedAt()) place = place->getInlinedAt();
    lines.emplace(place ? place->getFilename().str() : "", place ? place->getLine() : 0, what);
  }
  for (const auto& [file, line, what] : lines) {
    text +=
        line == 0 ? fmt::format("  {}\n", what) : fmt::format("  {}:{}: {}\n", file, line, what);
  }
  return text;
}

}  // namespace weft::spmd
