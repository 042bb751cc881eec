#pragma once

#include <llvm/IR/IRBuilder.h>

/// Structured control flow for the code that the compiler writes around a kernel.
namespace weft::cpu {

llvm::BasicBlock* new_block(llvm::IRBuilderBase& builder, const llvm::Twine& name);

/// The condition is expected to hold.
void emit_if(llvm::IRBuilderBase& builder, llvm::Value* condition, llvm::function_ref<void()> then,
             llvm::function_ref<void()> otherwise);

/// Emits `i = first; do i = body(i); while (i < end)`, and returns the last `i`.
llvm::Value* emit_loop(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Value* first,
                       llvm::Value* end, llvm::function_ref<llvm::Value*(llvm::Value*)> body);

/// The same, but it tests before the first trip.
llvm::Value* emit_while(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Value* first,
                        llvm::Value* end, llvm::function_ref<llvm::Value*(llvm::Value*)> body);

}  // namespace weft::cpu
