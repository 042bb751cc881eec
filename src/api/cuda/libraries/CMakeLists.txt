weft_add_layer(weft_cuda_libraries SOURCES originals.cpp work.cpp ../refusal.cpp USES weft_math)
target_include_directories(weft_cuda_libraries SYSTEM PUBLIC ${PROJECT_SOURCE_DIR}/include/cuda)
target_link_libraries(weft_cuda_libraries PRIVATE ${CMAKE_DL_LIBS})
target_precompile_headers(weft_cuda_libraries PRIVATE
  <algorithm> <atomic> <chrono> <complex> <functional> <memory> <mutex> <optional> <span> <string>
  <variant> <vector> <fmt/core.h>)

# weft_add_math_library(NAME SOURCES file... USES target... LINK_NAMES name...)
#
# One of CUDA's libraries, which exports what exports.map beside its sources names. Programs link
# it by any of NVIDIA's LINK_NAMES.
function(weft_add_math_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINK_NAMES")
  weft_add_cuda_library(${name} exports.map ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE weft_cuda_libraries ${arg_USES} weft-cuda weft)
  target_precompile_headers(${name} REUSE_FROM weft_cuda_libraries)
  if(WEFT_SANITIZE MATCHES undefined AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
    # Programs do pass values that are no enumerators, and are told so.
    target_compile_options(${name} PRIVATE -fno-sanitize=enum)
  endif()
  set_target_properties(${name} PROPERTIES WEFT_LINK_NAMES "${arg_LINK_NAMES}"
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
  set_property(GLOBAL APPEND PROPERTY WEFT_MATH_LIBRARIES ${name})
endfunction()

add_subdirectory(blas)
add_subdirectory(fft)
add_subdirectory(npp)
add_subdirectory(random)
add_subdirectory(solver)
add_subdirectory(sparse)
