weft_add_test(order_test SOURCES order_test.cpp cuda_test.cpp opencl_test.cpp
  LIBRARIES weft weft-cuda opencl_fixture
  ENVIRONMENT "TSAN_OPTIONS=suppressions='${CMAKE_CURRENT_SOURCE_DIR}/planted-races.txt'")

if(TARGET weftcc AND NOT WEFT_SANITIZE MATCHES fuzzer)
  weft_add_sycl_program(sycl_order SOURCES sycl_program.cpp)
  weft_add_command_test(sycl_order COMMAND sycl_order ENVIRONMENT WEFT_CHECK=order
    PRINTS "^so far in order.weft: unordered use")
endif()
