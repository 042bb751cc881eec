# What every Weft target has in common.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the layout of an installation, so programs find each other the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_package(fmt REQUIRED)

add_library(weft_common INTERFACE)
target_include_directories(weft_common INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(weft_common INTERFACE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(weft_common INTERFACE fmt::fmt)

# weft_add_layer(NAME SOURCES file... [USES target...])
#
# One folder of src/, as a static library that may call the layers that it USES and no others.
function(weft_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC weft_common ${arg_USES})
endfunction()
