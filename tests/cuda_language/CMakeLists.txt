weft_add_test(cuda_host_headers_test SOURCES host_headers_test.cpp)
target_include_directories(cuda_host_headers_test PRIVATE ${PROJECT_SOURCE_DIR}/include/cuda)

weft_add_cuda_test(cuda_language_test DEVICE
  SOURCES groups_test.cu intrinsics_test.cu language_test.cu short_real_test.cu texture_test.cu
          warp_test.cu
  LIBRARIES weft_test_device)
weft_add_cuda_test(cuda_math_test DEVICE TIMEOUT 1800
  SOURCES math_test.cu references.cpp ../compiler/builtins/math_functions.cpp
  LIBRARIES weft_test_device)
if(TARGET cuda_math_test)
  weft_add_command_test(cuda_math_dense_test LABELS long TIMEOUT 1800
    COMMAND cuda_math_test --gtest_also_run_disabled_tests --gtest_filter=*DenseSamples)
  weft_add_command_test(cuda_strict_program_test
    COMMAND weftcc -std=c++11 -Werror all-warnings -c ${CMAKE_CURRENT_SOURCE_DIR}/strict_program.cu
            -o ${CMAKE_CURRENT_BINARY_DIR}/strict_program.o)
endif()
