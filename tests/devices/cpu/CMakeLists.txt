weft_add_test(cpu_device_test
  SOURCES group_shape_test.cpp host_resources_test.cpp polling_test.cpp
          thread_pool_test.cpp warp_words_test.cpp
  LIBRARIES weft)
