find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22 GLOBAL)

# LLVM's headers, and its shared library, which is quick to link. A program that has to start
# quickly sets the property WEFT_STATIC_LLVM and names its own archives.
add_library(weft_llvm INTERFACE)
target_include_directories(weft_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# GCC 12 wrongly finds a null `this` in Clang's headers, once it has inlined them.
target_compile_options(weft_llvm INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>)
target_link_libraries(weft_llvm INTERFACE
  weft_image $<$<NOT:$<BOOL:$<TARGET_PROPERTY:WEFT_STATIC_LLVM>>>:LLVM>)

# A precompiled header only suits targets with the same flags, so all of them get theirs here.
add_library(weft_llvm_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/llvm_headers.cpp)
file(CONFIGURE OUTPUT llvm_headers.cpp CONTENT "")
target_link_libraries(weft_llvm_headers PRIVATE weft_llvm)
target_precompile_headers(weft_llvm_headers PRIVATE llvm_headers.hpp)
set_target_properties(weft_llvm_headers PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# Gives a library or program LLVM, with its common headers precompiled.
function(weft_use_llvm target)
  target_link_libraries(${target} PUBLIC weft_llvm)
  target_precompile_headers(${target} REUSE_FROM weft_llvm_headers)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endfunction()

find_program(WEFT_CUDA_COMPILER clang++ REQUIRED NO_DEFAULT_PATH PATHS ${LLVM_TOOLS_BINARY_DIR})

# Compiles PATH.cu for that architecture and later ones, and adds it to `library`.
function(weft_add_device_library path capability)
  cmake_path(GET path FILENAME name)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${path}.cu)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}_${capability}.bc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${WEFT_CUDA_COMPILER} -x cuda --cuda-device-only -nocudainc -nocudalib
            --cuda-path=/nonexistent --cuda-gpu-arch=sm_${capability} --cuda-feature=+ptx81
            -std=c++20 -O2 -Wall -Wextra -Werror -fno-builtin ${ARGN}
            -I${PROJECT_SOURCE_DIR}/src -MD -MF ${output}.d -c -emit-llvm ${source} -o ${output}
    DEPENDS ${source} DEPFILE ${output}.d
    COMMENT "Building ${name}.cu for sm_${capability}" VERBATIM)
  set(library ${library} ${output} PARENT_SCOPE)
endfunction()

add_subdirectory(ir)
add_subdirectory(builtins)
add_subdirectory(frontend)
add_subdirectory(frontend/ptx)
add_subdirectory(spmd)
add_subdirectory(check)
add_subdirectory(cpu)
add_subdirectory(debug)
add_subdirectory(ptx)
add_subdirectory(worker)
