weft_add_sycl_test(sycl_test DEVICE SOURCES memory_test.cpp queue_test.cpp
  LIBRARIES weft_test_device ENVIRONMENT WEFT_CPU_DEVICES=2)
