# The examples are ordinary OpenCL programs: they link the system's loader, and nothing of Weft.
find_package(OpenCL REQUIRED)
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)

add_executable(mandelbulb mandelbulb.cpp)
target_compile_definitions(mandelbulb PRIVATE
                           KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/mandelbulb.cl")
target_include_directories(mandelbulb SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(mandelbulb PRIVATE OpenCL::OpenCL ${STB_LIBRARY} fmt::fmt)
set_target_properties(mandelbulb PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
