#pragma once

#include <llvm/IR/Module.h>

namespace weft::frontend::sycl {

/// Gives device code the parts of C++'s run-time support that it may use.
///
/// In:  the device pass, with calls into the host's C and C++ libraries.
/// Out: definitions of `assert`, complex arithmetic and simple functions of strings. Where the
///      standard library would throw or abort, an assertion fails. Virtual tables hold no
///      addresses.
void supply_standard_library(llvm::Module& module);

}  // namespace weft::frontend::sycl
