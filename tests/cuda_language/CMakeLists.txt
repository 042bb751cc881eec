weft_add_test(cuda_host_headers_test SOURCES host_headers_test.cpp)
target_include_directories(cuda_host_headers_test PRIVATE ${PROJECT_SOURCE_DIR}/include/cuda)

weft_add_cuda_test(cuda_language_test
  SOURCES groups_test.cu intrinsics_test.cu language_test.cu short_real_test.cu warp_test.cu)
weft_add_cuda_test(cuda_math_test
  SOURCES math_test.cu references.cpp ../compiler/builtins/math_functions.cpp)
if(TARGET cuda_math_test)
  weft_add_command_test(cuda_math_dense_test LABELS long TIMEOUT 1800
    COMMAND cuda_math_test --gtest_also_run_disabled_tests --gtest_filter=*DenseSamples)
endif()
