# Programs with faults that `weft check` must find, one for each language. No kernel is given -g.

find_package(OpenCL REQUIRED)

add_library(planted_main OBJECT main.cpp)
target_link_libraries(planted_main PRIVATE weft_common)
target_compile_options(planted_main PRIVATE -O0)

# weftcc gives host code its lines unasked, and other compilers need -g1.
add_executable(planted_opencl opencl/host.cpp)
target_compile_definitions(planted_opencl PRIVATE
                           KERNEL_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/opencl")
target_compile_options(planted_opencl PRIVATE -O0 -g1)
target_link_libraries(planted_opencl PRIVATE weft_common planted_main OpenCL::OpenCL)
set_target_properties(planted_opencl PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
add_dependencies(planted_opencl weft-opencl weft-compiler)

weft_add_cuda_program(planted_cuda LIBRARIES planted_main
  SOURCES cuda/addresses.cu cuda/lifetimes.cu cuda/synchronisation.cu)
weft_add_sycl_program(planted_sycl LIBRARIES planted_main
  SOURCES sycl/memory.cpp sycl/synchronisation.cpp)

foreach(language IN ITEMS opencl cuda sycl)
  weft_add_command_test(planted.${language}
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/planted_test.py
            $<TARGET_FILE:weft_command> $<TARGET_FILE:planted_${language}>
            ${CMAKE_CURRENT_SOURCE_DIR}/${language})
endforeach()
