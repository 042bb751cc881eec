#pragma once

#include <llvm/IR/Module.h>

#include <cstdint>
#include <string_view>

namespace weft::ir {

enum class DebugInfo : std::uint8_t { ignored, checked };

/// Fails with `complaint` and LLVM's reasons if Weft's own passes have broken `module`, which could
/// otherwise be compiled to wrong answers without a word.
void verify_lowered(const llvm::Module& module, DebugInfo debug_info, std::string_view complaint);

}  // namespace weft::ir
