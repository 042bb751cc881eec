#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/spmd/kernel.hpp"

/// How generated code reads what the device passes. See image/cpu_abi.hpp.
namespace weft::cpu {

/// The kernel's image::CpuEntry, with one empty block.
llvm::Function* declare_entry_point(const spmd::Kernel& kernel);

llvm::Value* read(llvm::IRBuilderBase& builder, llvm::Value* record, std::size_t offset,
                  llvm::Type* type);

/// Room to align memory further than the device does, and the address within that room.
std::uint64_t slack(const spmd::Layout& layout);
llvm::Value* aligned(llvm::IRBuilderBase& builder, llvm::Value* memory, const spmd::Layout& layout);

/// Arguments for the kernel's function of a work-item. Its ids and its frame are left null.
llvm::SmallVector<llvm::Value*, 48> read_arguments(llvm::IRBuilderBase& builder,
                                                   const spmd::Kernel& kernel, llvm::Value* launch,
                                                   llvm::Value* block, llvm::Value* local);

/// Of the group whose id is among `arguments`.
llvm::Value* first_global_id(llvm::IRBuilderBase& builder, llvm::ArrayRef<llvm::Value*> arguments,
                             unsigned dimension);

}  // namespace weft::cpu
