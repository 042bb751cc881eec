# What every Weft target has in common.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the layout of an installation, so programs find each other the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# A file that includes Clang's headers takes up to 1.5 GiB to compile, and so does linking them.
cmake_host_system_information(RESULT memory_mib QUERY TOTAL_PHYSICAL_MEMORY)
math(EXPR llvm_jobs "${memory_mib} / 2048 + 1")
set_property(GLOBAL APPEND PROPERTY JOB_POOLS weft_llvm_jobs=${llvm_jobs} weft_link_jobs=2)
set(CMAKE_JOB_POOL_LINK weft_link_jobs)

# The kernel cache knows a compiler by its build id.
add_link_options(LINKER:--build-id)

if(WEFT_SANITIZE)
  add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

find_package(fmt REQUIRED)

add_library(weft_common INTERFACE)
target_include_directories(weft_common INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(weft_common INTERFACE -Wall -Wextra -Wno-missing-field-initializers
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-unknown-pragmas>)  # Hints to Clang's vectoriser.
target_link_libraries(weft_common INTERFACE fmt::fmt)

# weft_add_layer(NAME SOURCES file... [USES target...])
#
# One folder of src/, as a static library that may call the layers that it USES and no others.
function(weft_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC weft_common ${arg_USES})
  if(CMAKE_INTERPROCEDURAL_OPTIMIZATION)
    target_link_options(${name} INTERFACE -flto=auto)
  endif()
endfunction()
