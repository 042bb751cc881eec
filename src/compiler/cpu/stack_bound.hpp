#pragma once

#include <llvm/IR/Function.h>

#include <cstdint>
#include <optional>

namespace weft::cpu {

/// The stack that a call of `function` needs if every value is spilled. Recursion has no bound.
std::optional<std::uint64_t> stack_bound(const llvm::Function& function);

}  // namespace weft::cpu
