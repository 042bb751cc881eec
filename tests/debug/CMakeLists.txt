find_package(OpenCL REQUIRED)

add_executable(opencl_host opencl_host.c)
target_link_libraries(opencl_host PRIVATE weft_common OpenCL::OpenCL)
set_target_properties(opencl_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
add_dependencies(opencl_host weft-opencl weft-compiler)

weft_add_cuda_program(mirror_cuda SOURCES mirror.cu FLAGS -g)
weft_add_cuda_program(mirror_optimised SOURCES mirror.cu FLAGS -g -O2)
weft_add_cuda_program(mirror_plain SOURCES mirror.cu)
weft_add_sycl_program(mirror_sycl SOURCES mirror.cpp FLAGS -g)
weft_add_cuda_program(churn SOURCES churn.cu)

set(python ${Python3_EXECUTABLE} -B)
set(programs WEFT_TEST_PROGRAMS=${WEFT_TEST_PROGRAM_DIR})
weft_add_command_test(gdb ENVIRONMENT ${programs}
                      COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/gdb_test.py)
weft_add_command_test(perf LONG ENVIRONMENT ${programs}
                      COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/perf_test.py)
