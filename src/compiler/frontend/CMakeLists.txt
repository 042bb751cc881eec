weft_add_layer(weft_compiler_options SOURCES options.cpp USES weft_image)

weft_add_layer(weft_compiler_frontend
  SOURCES
    complete_program.cpp
    cuda.cpp
    describe_kernels.cpp
    errors.cpp
    expand_powers.cpp
    gpu_arithmetic.cpp
    gpu_limits.cpp
    kernel_ir.cpp
    opencl_c.cpp
    pack_printf.cpp
    recording_file_system.cpp
    return_in_memory.cpp
    variables.cpp
  USES weft_compiler_builtins weft_compiler_ir weft_compiler_options)
weft_use_llvm(weft_compiler_frontend)

find_file(WEFT_OPENCL_BASE_HEADER opencl-c-base.h REQUIRED NO_DEFAULT_PATH
          PATHS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
set_source_files_properties(opencl_c.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_OPENCL_BASE_HEADER="${WEFT_OPENCL_BASE_HEADER}"
  OBJECT_DEPENDS ${WEFT_OPENCL_BASE_HEADER})
