#include "compiler/frontend/errors.hpp"

#include <fmt/core.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace weft::frontend {
namespace {

std::string position_of(const llvm::Value& place) {
  if (const auto* instruction = dyn_cast<llvm::Instruction>(&place)) {
    const llvm::DILocation* line = instruction->getDebugLoc().get();
    if (line == nullptr || line->getLine() == 0) return position_of(*instruction->getFunction());
    return fmt::format("{}:{}:{}: ", line->getFilename().str(), line->getLine(), line->getColumn());
  }
  const auto* function = dyn_cast<llvm::Function>(&place);
  const llvm::DISubprogram* source = function ? function->getSubprogram() : nullptr;
  return source ? fmt::format("{}:{}: ", source->getFilename().str(), source->getLine()) : "";
}

}  // namespace

std::string error_at(const llvm::Value& place, std::string_view message) {
  if (!isa<llvm::Instruction, llvm::Function>(place)) return error_at_use_of(place, message);
  return fmt::format("{}error: {}\n", position_of(place), message);
}

std::string error_at_use_of(const llvm::Value& value, std::string_view message) {
  // The use may be through casts, tables of pointers and the like.
  llvm::SetVector<const llvm::Value*> users(value.user_begin(), value.user_end());
  for (std::size_t next = 0; next < users.size(); ++next) {
    const llvm::Value& user = *users[next];
    if (isa<llvm::Instruction>(user)) return error_at(user, message);
    users.insert_range(user.users());
  }
  return fmt::format("error: {}\n", message);
}

}  // namespace weft::frontend
