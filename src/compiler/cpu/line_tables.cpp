#include "compiler/cpu/line_tables.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

#include <utility>
#include <vector>

namespace weft::cpu {

void finish_line_tables(llvm::Module& module) {
  std::vector<std::pair<llvm::Instruction*, llvm::DILocation*>> lines;
  if (module.getModuleFlag(keep_lines_flag) != nullptr) {
    for (llvm::Function& function : module) {
      for (llvm::Instruction& instruction : instructions(function)) {
        if (instruction.getDebugLoc()) lines.emplace_back(&instruction, instruction.getDebugLoc());
      }
    }
  }
  llvm::StripDebugInfo(module);
  if (lines.empty()) return;

  llvm::DIBuilder builder(module);
  llvm::DICompileUnit* unit = builder.createCompileUnit(
      llvm::dwarf::DW_LANG_OpenCL, lines[0].second->getFile(), "Weft",
      /*isOptimized=*/true, "", 0, "", llvm::DICompileUnit::LineTablesOnly);
  for (const auto& [instruction, line] : lines) {
    llvm::Function& function = *instruction->getFunction();
    if (function.getSubprogram() == nullptr) {
      function.setSubprogram(
          builder.createFunction(unit, function.getName(), "", line->getFile(), line->getLine(),
                                 builder.createSubroutineType({}), line->getLine(),
                                 llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
    }
    instruction->setDebugLoc(llvm::DILocation::get(
        module.getContext(), line->getLine(), line->getColumn(),
        builder.createLexicalBlockFile(function.getSubprogram(), line->getFile())));
  }
  builder.finalize();
}

}  // namespace weft::cpu
