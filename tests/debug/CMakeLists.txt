find_package(OpenCL REQUIRED)

add_executable(opencl_host opencl_host.c)
target_link_libraries(opencl_host PRIVATE weft_common OpenCL::OpenCL)
set_target_properties(opencl_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
add_dependencies(opencl_host weft-opencl weft-compiler)

add_executable(nvrtc_host nvrtc_host.cpp)
target_link_libraries(nvrtc_host PRIVATE weft_common weft-cuda weft-cuda-driver weft-nvrtc)
set_target_properties(nvrtc_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})
add_dependencies(nvrtc_host weftcc weft-compiler)

weft_add_cuda_program(mirror_cuda SOURCES mirror.cu FLAGS -g)
weft_add_cuda_program(mirror_optimised SOURCES mirror.cu FLAGS -g -O2)
weft_add_cuda_program(mirror_plain SOURCES mirror.cu)
weft_add_sycl_program(mirror_sycl SOURCES mirror.cpp FLAGS -g)
weft_add_cuda_program(churn SOURCES churn.cu)

set(python ${Python3_EXECUTABLE} -B)
set(programs WEFT_TEST_PROGRAMS=${WEFT_TEST_PROGRAM_DIR})
weft_add_command_test(code_files ENVIRONMENT ${programs}
                      COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/code_files_test.py)
weft_add_command_test(gdb ENVIRONMENT ${programs}
                      COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/gdb_test.py)
weft_add_command_test(perf LONG ENVIRONMENT ${programs}
                      COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/perf_test.py)

# Kernels that are built for a debugger give the same results.
foreach(suite IN ITEMS cuda_language_test cuda_model_test inline_ptx_test opencl_test
                       sycl_kernels_test)
  weft_add_command_test(${suite}.for_debugger LONG COMMAND ${suite} --gtest_brief=1
                        ENVIRONMENT WEFT_DEBUG=on WEFT_CPU_DEVICES=2)
endforeach()
