#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <span>

#include "image/request.hpp"

namespace weft::ir {

/// The key that a call of Intrinsic::specialise asks for.
llvm::StringRef key_of(const llvm::CallInst& call);

/// Answers what stored IR leaves open, before a back end does anything else.
///
/// In:  calls of the intrinsics `architecture` and `specialise`.
/// Out: constants in their place. Inlining folds them, before local variables are counted.
/// Why: one stored image then serves every device and every set of specialisation constants.
void specialise(llvm::Module& module, std::uint32_t architecture,
                std::span<const image::Specialisation> constants);

}  // namespace weft::ir
