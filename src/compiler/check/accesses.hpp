#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include "image/check_abi.hpp"

namespace weft::check {

/// One address at which an instruction touches memory. A copy has two.
struct Access {
  llvm::Use* address;
  llvm::Value* bytes;  ///< An integer of any width.
  llvm::Align alignment;
  image::CheckKind kind;

  [[nodiscard]] llvm::Instruction& instruction() const {
    return *llvm::cast<llvm::Instruction>(address->getUser());
  }
};

/// A copy's read comes before its write.
llvm::SmallVector<Access, 0> accesses_in(llvm::Function& function);

/// Makes a copy or a fill do nothing if `condition` holds. One that is no longer than `harmless`
/// is left as it is, since its constant length is worth more.
void cancel_if(const Access& access, llvm::Value* condition, std::uint64_t harmless);

}  // namespace weft::check
