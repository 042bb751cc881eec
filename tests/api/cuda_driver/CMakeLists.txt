if(NOT TARGET weftcc OR WEFT_SANITIZE MATCHES fuzzer)
  return()
endif()

set(cubin ${CMAKE_CURRENT_BINARY_DIR}/module.cubin)
add_custom_command(OUTPUT ${cubin}
  COMMAND weftcc -cubin ${CMAKE_CURRENT_SOURCE_DIR}/module.cu -o ${cubin}
  DEPENDS module.cu weftcc weft-compiler VERBATIM)
add_custom_target(cuda_driver_cubin DEPENDS ${cubin})

weft_compile_cuda(kernels cuda_driver_test SOURCES module.cu)
weft_add_test(cuda_driver_test DEVICE
  SOURCES context_test.cpp memory_test.cpp module_test.cpp ptx_test.cpp stream_test.cpp
          texture_test.cpp virtual_memory_test.cpp with_runtime_test.cpp ${kernels}
  LIBRARIES weft_test_device weft-cuda weft-cuda-driver DEPENDS cuda_driver_cubin
  ENVIRONMENT WEFT_TEST_CUBIN=${cubin})

weft_add_test(cuda_driver_library_test SOURCES library_test.cpp
  LIBRARIES weft-driver ${CMAKE_DL_LIBS} DEPENDS cuda_driver_cubin
  ENVIRONMENT WEFT_TEST_CUBIN=${cubin})

if(NOT WEFT_SANITIZE)  # The programs that it builds have no sanitizer.
  weft_add_command_test(cuda_driver_linking_test
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/linking_test.py ${PROJECT_BINARY_DIR}
            ${CMAKE_C_COMPILER})
endif()

# The headers are C too, with either default stream.
add_library(cuda_driver_in_c OBJECT in_c.c)
target_include_directories(cuda_driver_in_c SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/include/cuda)
target_link_libraries(cuda_driver_test PRIVATE cuda_driver_in_c)
