#pragma once

namespace clang {
class Sema;
}

namespace weft::frontend::sycl {

/// Reports, through Clang, each kernel whose function cannot be copied to a device, and each name
/// that two kernels have. Call it once the whole file is parsed.
void check_kernel_functions(clang::Sema& sema);

}  // namespace weft::frontend::sycl
