#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <string>

#include "image/check_abi.hpp"

/// The passes that build `weft check` into a kernel. See image/check_abi.hpp.
namespace weft::check {

/// Makes the constants that describe a module's checks to the device.
class Sites {
 public:
  explicit Sites(llvm::Module& module) : module_(module) {}

  /// An image::CheckSite at the line of `place`. Its file, line and number are filled in here.
  llvm::Constant* add(const llvm::Instruction& place, const image::CheckSite& site);
  unsigned add_slot() { return slots_++; }

  /// Emits a note before `place`. Without a condition it always holds.
  llvm::CallInst* note(llvm::Instruction& place, const image::CheckSite& site,
                       llvm::Value* word = nullptr, llvm::Value* condition = nullptr);

  [[nodiscard]] unsigned slots() const { return slots_; }

  llvm::Constant* text(llvm::StringRef text);
  /// The address of a constant that holds `value`.
  llvm::Constant* store(llvm::Constant* value);

  static image::CheckKind kind_of(const llvm::Value& site);

 private:
  llvm::Module& module_;
  llvm::StringMap<llvm::Constant*> texts_;
  unsigned count_ = 0;
  unsigned slots_ = 0;
};

llvm::Value* emit_launch(llvm::IRBuilderBase& builder);
/// The work-item's rank in its group.
llvm::Value* emit_item(llvm::IRBuilderBase& builder);

/// Such as "local variable 'tile'".
std::string title_of(const llvm::Value& variable);

}  // namespace weft::check
