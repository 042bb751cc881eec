#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string>

#include "image/request.hpp"

namespace weft::frontend::sycl {

/// The device code of one file. Each part has its own copy of all that it uses.
struct Parts {
  std::unique_ptr<llvm::Module> kernels;  ///< Null after an error.
  std::unique_ptr<llvm::Module> exports;  ///< Null if it defines no SYCL_EXTERNAL function.
};

/// Compiles a SYCL file to kernel IR, and checks the language's restrictions. Adds to `log`.
Parts compile(const image::SyclUnit& unit, llvm::LLVMContext& context, std::string& log);

/// Fills the exports and imports of `image`.
void list_externals(const llvm::Module& module, image::Image& image);

}  // namespace weft::frontend::sycl
