#include "compiler/ir/line_tables.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

#include <utility>
#include <vector>

#include "compiler/ir/flags.hpp"

namespace weft::ir {

void forget_variables(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : instructions(function)) instruction.dropDbgRecords();
  }
}

void finish_line_tables(llvm::Module& module, llvm::DICompileUnit::DebugEmissionKind kind) {
  std::vector<std::pair<llvm::Instruction*, llvm::DILocation*>> lines;
  if (has_flag(module, keep_lines_flag)) {
    for (llvm::Function& function : module) {
      for (llvm::Instruction& instruction : instructions(function)) {
        if (instruction.getDebugLoc()) lines.emplace_back(&instruction, instruction.getDebugLoc());
      }
    }
  }
  llvm::StripDebugInfo(module);
  if (lines.empty()) return;

  llvm::DIBuilder builder(module);
  llvm::DICompileUnit* unit =
      builder.createCompileUnit(llvm::dwarf::DW_LANG_C99, lines[0].second->getFile(), "Weft",
                                /*isOptimized=*/true, "", 0, "", kind);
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

}  // namespace weft::ir
