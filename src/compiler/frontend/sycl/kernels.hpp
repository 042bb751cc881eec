#pragma once

#include <llvm/IR/Module.h>

#include <optional>
#include <string>
#include <vector>

#include "image/image.hpp"

namespace weft::frontend::sycl {

/// Makes each kernel carry what the runtime must know of it.
///
/// In:  the device pass, whose kernels call the marker of sycl/detail/entry.hpp, with annotations.
/// Out: kernels with short symbols, and attributes in place of both. The key of each specialisation
///      constant is a plain string.
/// Returns an error for each kernel attribute that has wrong arguments.
[[nodiscard]] std::string adopt_kernels(llvm::Module& module);

/// The keys of the specialisation constants that it reads, or that its callees do.
std::vector<std::string> constants_read_by(const llvm::Function& function);

/// Reads those attributes back. Empty for a kernel of another language.
std::optional<image::SyclKernel> describe(const llvm::Function& kernel);

}  // namespace weft::frontend::sycl
