find_program(WEFT_CUDA_COMPILER clang++ REQUIRED NO_DEFAULT_PATH PATHS ${LLVM_TOOLS_BINARY_DIR})

# The library is built for the newest architecture, and link_library.cpp says which parts older
# ones can take.
foreach(name IN ITEMS mailbox work_item)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/library/${name}.cu)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.bc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${WEFT_CUDA_COMPILER} -x cuda --cuda-device-only -nocudainc -nocudalib
            --cuda-path=/nonexistent --cuda-gpu-arch=sm_90 --cuda-feature=+ptx81 -std=c++20 -O2
            -Wall -Wextra -Werror -ffp-contract=off -fno-builtin -I${PROJECT_SOURCE_DIR}/src
            -MD -MF ${output}.d -c -emit-llvm ${source} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d
    COMMENT "Building the GPU's library ${name}.cu" VERBATIM)
  list(APPEND library ${output})
endforeach()

weft_add_layer(weft_compiler_ptx
  SOURCES
    address_spaces.cpp
    arithmetic.cpp
    atomics.cpp
    conversions.cpp
    entries.cpp
    functions.cpp
    gpu_code.cpp
    inline_calls.cpp
    launch.cpp
    link_library.cpp
    lower_kernels.cpp
    optimise.cpp
    orders.cpp
    parameters.cpp
    symbols.cpp
    target.cpp
    ${library}
  USES weft_compiler_builtins weft_compiler_spmd)
weft_use_llvm(weft_compiler_ptx)
set_source_files_properties(link_library.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_PTX_LIBRARY="${CMAKE_CURRENT_BINARY_DIR}" OBJECT_DEPENDS "${library}")
