if(NOT TARGET weftcc OR WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()

weft_compile_cuda(kernels cuda_test SOURCES kernels.cu FLAGS -I${PROJECT_SOURCE_DIR}/tests)
weft_add_test(cuda_test
  SOURCES device_test.cpp ipc_test.cpp launch_test.cpp memory_test.cpp stream_test.cpp ${kernels}
          registration_test.cpp capture_test.cpp graph_test.cpp pool_test.cpp library_call_test.cpp
  LIBRARIES weft weft-cuda)

if(NOT WEFT_SANITIZE)  # The programs that it builds have no sanitizer.
  weft_add_command_test(cuda_programs_test
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.py
            $<TARGET_FILE:weftcc> $<TARGET_FILE:weft-cuda> ${CMAKE_C_COMPILER})
endif()
