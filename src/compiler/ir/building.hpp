#pragma once

#include <llvm/IR/IRBuilder.h>

/// Pieces of IR that passes of every stage make.
namespace weft::ir {

/// The type of a function that takes just those arguments.
llvm::FunctionType* type_of_call(llvm::Type* result, llvm::ArrayRef<llvm::Value*> arguments);

/// Declares the function, unless the module has it.
llvm::CallInst* call_by_name(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments);

/// An empty internal function that starts with the parameters of `model`.
llvm::Function* create_like(llvm::Function& model, const llvm::Twine& name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Type*> extra_parameters = {});

/// Only a variable of the entry block has a fixed place, and can move to registers.
llvm::AllocaInst* allocate_in(llvm::Function& function, llvm::Type* type);

/// Promises that the memory which `load` reads never changes.
void mark_invariant(llvm::Instruction& load);

}  // namespace weft::ir
