# The instructions that are written in CUDA, compiled as weftcc would: fit to optimise, but not yet.
foreach(part IN ITEMS common matrices)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/library/${part}.cu)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${part}.bc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${WEFT_CUDA_COMPILER} -x cuda --cuda-device-only -nocudainc -nocudalib
            --cuda-path=/nonexistent --cuda-gpu-arch=sm_75 --cuda-feature=+ptx87 -fuse-cuid=none
            -D__CUDACC__ -U__NVPTX__ -U__PTX__ -U_FORTIFY_SOURCE -std=c++20 -Wall -Wextra -Werror
            -O2 -Xclang -disable-llvm-passes -Xclang -fmath-errno -ffp-contract=on
            -fno-strict-aliasing -fclang-abi-compat=17
            -includecuda_runtime.h -isystem ${PROJECT_SOURCE_DIR}/include/cuda -I${PROJECT_SOURCE_DIR}/src
            -MD -MF ${output}.d -c -emit-llvm ${source} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d
    COMMENT "Building PTX's instructions in ${part}.cu" VERBATIM)
  list(APPEND library ${output})
endforeach()

weft_add_layer(weft_compiler_ptx_reader
  SOURCES
    body.cpp
    globals.cpp
    instructions/comparison.cpp
    instructions/control.cpp
    instructions/conversion.cpp
    instructions/formats.cpp
    instructions/integer.cpp
    instructions/library_call.cpp
    instructions/memory.cpp
    instructions/real.cpp
    instructions/table.cpp
    instructions/texture.cpp
    instructions/video.cpp
    library.cpp
    read_assembly.cpp
    read_unit.cpp
    scope.cpp
    special_registers.cpp
    step.cpp
    ${library}
  USES weft_compiler_frontend weft_ptx_syntax)
weft_use_llvm(weft_compiler_ptx_reader)
set_source_files_properties(library.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_INSTRUCTIONS="${CMAKE_CURRENT_BINARY_DIR}" OBJECT_DEPENDS "${library}")
