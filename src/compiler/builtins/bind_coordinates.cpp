#include "compiler/builtins/bind_coordinates.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

#include <array>

namespace weft::builtins {
namespace {

struct Coordinates {
  llvm::StringLiteral variable;
  llvm::StringLiteral intrinsic;
};

constexpr auto all_coordinates = std::to_array<Coordinates>({
    {"__weft_threadIdx", "__weft_local_id"},
    {"__weft_blockIdx", "__weft_group_id"},
    {"__weft_blockDim", "__weft_local_size"},
    {"__weft_gridDim", "__weft_group_count"},
});

constexpr unsigned dimensions = 3;

llvm::Value* make_copy(llvm::Function& function, llvm::StringRef intrinsic) {
  llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  llvm::Type* element = builder.getInt32Ty();
  llvm::FunctionCallee query =
      function.getParent()->getOrInsertFunction(intrinsic, builder.getInt64Ty(), element);
  auto* declaration = cast<llvm::Function>(query.getCallee());
  declaration->setDoesNotAccessMemory();
  declaration->setDoesNotThrow();
  declaration->setWillReturn();
  declaration->setSpeculatable();

  llvm::Value* copy = builder.CreateAlloca(llvm::ArrayType::get(element, dimensions));
  for (unsigned dimension = 0; dimension < dimensions; ++dimension) {
    builder.CreateStore(
        builder.CreateTrunc(builder.CreateCall(query, builder.getInt32(dimension)), element),
        builder.CreateConstInBoundsGEP1_32(element, copy, dimension));
  }
  return copy;
}

void bind(llvm::GlobalVariable& variable, llvm::StringRef intrinsic) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::Function*, llvm::Value*> copies;
  for (llvm::User* user : make_early_inc_range(variable.users())) {
    // Clang reaches the variable only through a cast to the generic address space.
    auto* address = dyn_cast<llvm::AddrSpaceCastInst>(user);
    if (address == nullptr) continue;
    llvm::Value*& copy = copies[address->getFunction()];
    if (copy == nullptr) copy = make_copy(*address->getFunction(), intrinsic);
    address->replaceAllUsesWith(copy);
    address->eraseFromParent();
  }
  if (variable.use_empty()) variable.eraseFromParent();
}

}  // namespace

void bind_coordinates(llvm::Module& module) {
  for (const auto& [name, intrinsic] : all_coordinates) {
    if (llvm::GlobalVariable* variable = module.getNamedGlobal(name)) bind(*variable, intrinsic);
  }
}

}  // namespace weft::builtins
