weft_add_layer(weft_compiler_options SOURCES options.cpp USES weft_image)

set(sycl_library ${CMAKE_CURRENT_BINARY_DIR}/c_library.bc)
add_custom_command(OUTPUT ${sycl_library}
  COMMAND ${WEFT_OPENCL_COMPILER} --target=nvptx64-nvidia-cuda -nogpulib --cuda-path=/nonexistent
          -std=c++20 -O2 -Wall -Wextra -Werror -fno-builtin -fno-exceptions -ffp-contract=off
          -fno-vectorize -fno-slp-vectorize -c -emit-llvm
          ${CMAKE_CURRENT_SOURCE_DIR}/sycl/library/c_library.cpp -o ${sycl_library}
  DEPENDS sycl/library/c_library.cpp sycl/library/complex.hpp
  COMMENT "Building the C library of SYCL's kernels" VERBATIM)
set_source_files_properties(sycl/standard_library.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_SYCL_LIBRARY="${sycl_library}" OBJECT_DEPENDS ${sycl_library})

weft_add_layer(weft_compiler_frontend
  SOURCES
    complete_program.cpp
    cuda.cpp
    cxx.cpp
    describe_kernels.cpp
    errors.cpp
    expand_powers.cpp
    gpu_arithmetic.cpp
    gpu_limits.cpp
    kernel_ir.cpp
    name_expressions.cpp
    opencl_c.cpp
    opencl_model.cpp
    pack_printf.cpp
    recording_file_system.cpp
    return_in_memory.cpp
    spir.cpp
    sycl/attributes.cpp
    sycl/call_tree.cpp
    sycl/device_pass.cpp
    sycl/group_memory.cpp
    sycl/kernel_functions.cpp
    sycl/kernels.cpp
    sycl/restrictions.cpp
    sycl/scopes.cpp
    sycl/standard_library.cpp
    sycl/sycl.cpp
    sycl/tokens.cpp
    variables.cpp
    ${sycl_library}
  USES weft_compiler_builtins weft_compiler_ir weft_compiler_options)
weft_use_llvm(weft_compiler_frontend)

find_file(WEFT_OPENCL_BASE_HEADER opencl-c-base.h REQUIRED NO_DEFAULT_PATH
          PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
set_source_files_properties(opencl_c.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_OPENCL_BASE_HEADER="${WEFT_OPENCL_BASE_HEADER}"
  OBJECT_DEPENDS ${WEFT_OPENCL_BASE_HEADER})
