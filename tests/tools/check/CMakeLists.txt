if(WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()
find_package(OpenCL REQUIRED)

weft_add_cuda_program(cuda_scenarios SOURCES cuda_scenarios.cu LIBRARIES weft-cuda-driver)
weft_add_sycl_program(sycl_scenarios SOURCES sycl_scenarios.cpp)
add_executable(opencl_scenarios opencl_scenarios.cpp)
# Debian 12's valgrind cannot read Clang's DWARF 5.
target_compile_options(opencl_scenarios PRIVATE -O0 -gdwarf-4)
target_link_libraries(opencl_scenarios PRIVATE weft_common OpenCL::OpenCL)
set_target_properties(opencl_scenarios PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${WEFT_TEST_PROGRAM_DIR})

set(python ${Python3_EXECUTABLE} -B)
set(environment WEFT_PROGRAM=$<TARGET_FILE:weft_command> SANITIZERS=${WEFT_SANITIZE}
                TEST_PROGRAMS=${WEFT_TEST_PROGRAM_DIR} MPIEXEC=${MPIEXEC_EXECUTABLE})
# The report of a host access allocates in its handler. That signal comes only from an access to
# device memory, and so never from inside the allocator.
weft_add_command_test(check_test ENVIRONMENT ${environment} TSAN_OPTIONS=report_signal_unsafe=0
                      COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/check_test.py)
if(NOT WEFT_SANITIZE)
  weft_add_command_test(memory_tools_test LONG ENVIRONMENT ${environment} CXX=${CMAKE_CXX_COMPILER}
                        COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/memory_tools_test.py)
endif()
