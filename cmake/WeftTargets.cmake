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
